/* A new file gets the lowest free descriptor. In a host that has closed a standard one, the file
 * would be read as its input, or receive its log lines. So wherever the core opens a file, or runs
 * a plugin's code that may, those gaps are covered for the moment. */
#ifndef CORE_DESCRIPTORS_H
#define CORE_DESCRIPTORS_H

/* Fills each closed standard descriptor with one on which reads and writes fail just the same.
 * Returns which they are, for descriptors_uncover(). */
unsigned descriptors_cover(void);

/* Closes them again. It keeps errno. */
void descriptors_uncover(unsigned covered);

#endif
