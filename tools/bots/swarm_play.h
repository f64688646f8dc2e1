/* A swarm's life: it joins a world, plays turn by turn, and removes what it spawned. */
#ifndef TOOLS_BOTS_SWARM_PLAY_H
#define TOOLS_BOTS_SWARM_PLAY_H

#include "tools/bots/swarm.h"

/* Each function that returns an exit status has said what is wrong. From swarm_open on, SIGINT and SIGTERM end play
 * early; a second ends the process. */

/* Loads the script, connects and reads the world. `config` must last until the swarm is closed. */
int swarm_open(const swarm_config_t *config, swarm_t **opened);

/* Plays until the time is up, every bot has returned, or the script stops or fails. */
int swarm_play(swarm_t *swarm);

/* Despawns what the script spawned, and frees the swarm. */
int swarm_close(swarm_t *swarm);

#endif
