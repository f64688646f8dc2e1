/* Limits the connections that ZeroMQ accepts. It has no such setting, and aborts when descriptors run out, so this file
 * defines accept4 for the whole process. Code that keeps a limit of its own calls accept. */
#ifndef COORDINATOR_CLIENTS_ADMISSION_H
#define COORDINATOR_CLIENTS_ADMISSION_H

/* From now on a connection gets a descriptor of at least that number, or is closed if the process may have no more of
 * those. All lower numbers so stay free for other uses. */
void admission_set_lowest_descriptors(unsigned local, unsigned tcp);

#endif
