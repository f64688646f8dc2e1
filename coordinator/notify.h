/* Tells systemd how the service is doing. */
#ifndef COORDINATOR_NOTIFY_H
#define COORDINATOR_NOTIFY_H

/* Sends a state such as "READY=1" to $NOTIFY_SOCKET, if that is set. */
void notify_service_manager(const char *state);

#endif
