/* Starting the library, and telling the user what stands in the way. */
#ifndef TENON_CLI_START_H
#define TENON_CLI_START_H

#include <tenon/runtime.h>

/* From now on, a plugin that crashes or exits as it loads is named, and the exit status is 1. */
void cli_watch_loading(void);

/* Warns of settings that look mistaken, and gives the default device. Returns an exit status. */
int cli_start(DLDevice *device);

#endif
