/* agro-zoneworker ZONE CONTROL_FD SOCKET_FD: runs one zone for the coordinator that started it. */
#include "common/base/crash.h"
#include "common/base/log.h"
#include "zoneworker/handoff.h"
#include "zoneworker/step/adopt.h"
#include "zoneworker/step/publish.h"
#include "zoneworker/tick.h"
#include "zoneworker/trim.h"

#include <errno.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static void pin(unsigned zone)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    unsigned skip = zone % (unsigned)CPU_COUNT(&allowed);
    size_t core = 0;
    while (!CPU_ISSET(core, &allowed) || skip--)
        core++;
    CPU_ZERO(&allowed);
    CPU_SET(core, &allowed);
    if (sched_setaffinity(0, sizeof allowed, &allowed) != 0)
        log_warning("cannot pin to core %zu", core);
}

static void carry_out(worker_t *worker, const order_t *order)
{
    step_t *step = &worker->step;
    if (order->kind == ORDER_ANSWER) {
        step_follow(step);
        answers_work(&worker->answers, &step->tables, &worker->outbox);
        return;
    }
    step_begin(step);
    CRASH_POINT("transaction_begun");
    if (order->kind == ORDER_TICK)
        tick_run(worker);
    else if (order->kind == ORDER_DRAIN)
        handoff_run(worker, true);
    else if (!adopt_restored(step, (const uint8_t *)step->input, order->restore_bytes, order->restore_first,
                             order->restore_count))
        _exit(EXIT_DAMAGED);
    CRASH_POINT("transaction_done");
}

static bool answer_and_await_order(worker_t *worker, int socket)
{
    report_t *report = worker_report(worker);
    report->entities = worker->step.tables.entity_count;
    report->in_combat = worker->step.tables.in_combat_count;
    report->fighting = worker->step.tables.fighting_count;
    char byte = 0;
    ssize_t moved = 0;
    while ((moved = write(socket, &byte, 1)) < 0 && errno == EINTR)
        continue;
    while (moved == 1 && (moved = read(socket, &byte, 1)) < 0 && errno == EINTR)
        moved = 1;
    return moved == 1;
}

static void exit_starved(void)
{
    _exit(EXIT_STARVED);
}

_Noreturn static void serve(control_block_t *control, unsigned zone, int socket)
{
    worker_t *worker = must_calloc(1, sizeof *worker);
    zone_shm_t shm = {control, &control->zones[zone], exit_starved};
    step_open(&worker->step, shm, zone);
    publish_after_restart(&worker->step);
    outbox_open(&worker->outbox, shm);
    exchange_open(&worker->exchange, &worker->step);
    if (control->pin)
        pin(zone);
    *worker_report(worker) = (report_t){0};
    while (answer_and_await_order(worker, socket)) {
        exchange_begin(&worker->exchange);
        if (control->order.kind != ORDER_ANSWER)
            trim_buffers(worker);
        outbox_trim(&worker->outbox);
        *worker_report(worker) = (report_t){0};
        carry_out(worker, &control->order);
        exchange_end(&worker->exchange);
    }
    _exit(0);
}

int main(int argc, char **argv)
{
    control_block_t *control = MAP_FAILED;
    if (argc == 4)
        control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, (int)strtol(argv[2], NULL, 10), 0);
    if (control == MAP_FAILED) {
        fputs("agro-zoneworker is started by the coordinator. To start a cluster, type `agro run`.\n", stderr);
        return 2;
    }
    if (strcmp(control->release, AGRO_VERSION) != 0) {
        fputs("agro-zoneworker is not of the same release as the coordinator; start the cluster again\n", stderr);
        return 1;
    }
    /* The signal is not sent for a parent that has already gone. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != control->coordinator_pid)
        return 1;
    prctl(PR_SET_NAME, "agro-zoneworker"); /* it was executed through a descriptor, and is named after that */
    out_of_memory_exits_with(EXIT_OUT_OF_PRIVATE_MEMORY);
    unsigned zone = (unsigned)strtoul(argv[1], NULL, 10);
    char name[32];
    snprintf(name, sizeof name, "zone %u", zone);
    log_open(name, control->log_json, LOG_WARNING);
    /* Batches are freed and made again in every round, which should not cost page faults. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    serve(control, zone, (int)strtol(argv[3], NULL, 10));
}
