/* The public functions that end and read a profile, and the report that TENON_PROFILE asks for. */
#ifndef CORE_API_PROFILE_H
#define CORE_API_PROFILE_H

void profile_report_at_exit(void);

#endif
