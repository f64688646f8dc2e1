/* The file in a data folder by which a standby shows itself to the leader. It counts only while it is locked. */
#ifndef COORDINATOR_STORE_STANDBY_FILE_H
#define COORDINATOR_STORE_STANDBY_FILE_H

#include "coordinator/store/folder.h"
#include "coordinator/store/standby.h"

/* The descriptor, which holds the lock until it is closed; or -1, having logged why. A folder has one standby. */
int standby_file_open(const folder_t *folder);

void standby_file_write(int fd, const standby_t *self);

/* False if the folder has no standby. */
bool standby_file_read(const folder_t *folder, standby_t *standby);

#endif
