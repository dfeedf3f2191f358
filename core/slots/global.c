/* The global slots, below all the files that read or set them. */
#include "slots/slots.h"

struct global_slots global_slots;
