# From all runs to the table of targets. Each figure is worked out within a round; then the median is taken.
include "median";

def left($width): . + " " * ([$width - length, 1] | max);
def right($width): " " * ([$width - length, 1] | max) + .;
def shown: (if . >= 100 then round elif . >= 10 then (. * 10 | round) / 10 else (. * 1000 | round) / 1000 end) | tostring;
def line($what; $figure; $range; $target; $verdict):
    ($what | left(62)) + ($figure | right(8)) + "  " + ($range | left(18)) + ($target | left(14)) + $verdict
    | sub(" +$"; "");

# `figure` sees one round's runs by name. A row is left out unless all that it needs were run.
def row($what; $needs; figure; $bound; $limit):
    map(select(. as $round | $needs | all(in($round))) | figure)
    | select(length > 0)
    | median as $median
    | {"at most": ($median <= $limit), "under": ($median < $limit), "at least": ($median >= $limit)}[$bound] as $met
    | line($what; $median | shown; "\(min | shown) to \(max | shown)";
           if $limit then "\($bound) \($limit)" else "" end;
           if $limit == null then "" elif $met then "met" else "MISSED" end);
def row($what; $needs; figure): row($what; $needs; figure; ""; null);

def cpu: .cluster_cpu_ms_per_second;

group_by(.round) | map(INDEX(.case // .name))
| line("What"; "Median"; "Range"; "Target"; "Verdict"),
  row("still, 100,000 NPCs, 1 worker: CPU ms a second"; ["still"]; .still | cpu),
  row("  the baseline: CPU ms a second"; ["baseline"]; .baseline.baseline_cpu_ms_per_second),
  row("  cluster over baseline"; ["still", "baseline"];
      (.still | cpu) / .baseline.baseline_cpu_ms_per_second; "at most"; 0.2),
  row("  reference over cluster"; ["still", "reference"]; .reference.cpu_ms_per_second / (.still | cpu); "at least"; 9),
  row("  baseline on tidy ids over reference"; ["tidy_baseline", "reference"];
      .tidy_baseline.baseline_cpu_ms_per_second / .reference.cpu_ms_per_second; "at most"; 1),
  row("  bytes per NPC"; ["still"]; .still.bytes_per_npc; "at most"; 1000),
  row("still, 1,000,000 NPCs, 2 workers: wall ms a second"; ["still_1000000"];
      .still_1000000.wall_ms_per_second; "at most"; 1000),
  row("  p99 tick, ms"; ["still_1000000"]; .still_1000000.tick_ms.p99; "under"; 50),
  row("  bytes per NPC"; ["still_1000000"]; .still_1000000.bytes_per_npc; "at most"; 1000),
  row("  1 worker: CPU per NPC over that at 100,000"; ["million_1", "still"];
      (.million_1 | cpu / .npcs) / (.still | cpu / .npcs); "at most"; 1.3),
  row("battle, 100,000 NPCs, 1 worker: CPU ms a second"; ["battle"]; .battle | cpu),
  ((["still", 1], ["battle", 0.7]) as [$name, $limit]
   | row("\($name), 100,000 NPCs, tidy ids: CPU over the release's"; ["tidy_\($name)", "released_\($name)"];
        (.["tidy_\($name)"] | cpu) / (.["released_\($name)"] | cpu); "at most"; $limit)),
  row("battle under fair: CPU over that under plain"; ["fair", "battle"]; (.fair | cpu) / (.battle | cpu); "at most"; 1.1),
  row("  with two abilities on every NPC"; ["abilities", "battle"]; (.abilities | cpu) / (.battle | cpu); "at most"; 1.3),
  row("town, 100,000 NPCs: CPU ms a second"; ["town"]; .town | cpu),
  row("  over that of battle"; ["town", "battle"]; (.town | cpu) / (.battle | cpu); "at most"; 1.5),
  row("wander, 1,000,000 NPCs: % of a core"; ["wander"]; .wander | cpu / 10; "under"; 10),
  row("hidden, 10,000 NPCs: longest tick, ms"; ["hidden"]; .hidden.tick_ms.max; "at most"; 50),
  row("a chase's path: microseconds"; ["detour"]; .detour.ours_us),
  row("  CPU over that of Detour"; ["detour"]; .detour.ours_us / .detour.detour_us; "at most"; 1),
  row("battle, 200,000 NPCs, 2 workers: wall ms a second"; ["battle_2"]; .battle_2.wall_ms_per_second),
  row("  speed over 1 worker with everything on 1 core"; ["battle_1", "battle_2"];
      .battle_1.wall_ms_per_second / .battle_2.wall_ms_per_second; "at least"; 1.7),
  row("  speed over that of two halves, one on each core"; ["first_half", "second_half", "battle_2"];
      (.first_half.wall_ms_per_second + .second_half.wall_ms_per_second) / 2 / .battle_2.wall_ms_per_second;
      "at least"; 0.88),
  row("  serial share of CPU, %"; ["battle_2"]; .battle_2.serial_percent; "at most"; 5),
  row("battle, 1,000,000 NPCs, 16 workers: speed-up, a projection"; ["projection_1", "projection_16"];
      (.projection_1 | cpu) / .projection_16.critical_path_ms_per_second; "at least"; 11),
  row("corner, 8 workers: busiest zone over the mean"; ["corner"]; .corner.busiest_zone_over_mean; "at most"; 1.25),
  row("instances, 8 workers: busiest zone over the mean"; ["instances"];
      .instances.busiest_zone_over_mean; "at most"; 1.25),
  row("idle: % of a core"; ["idle"]; .idle | cpu / 10; "under"; 5),
  row("empty: % of a core"; ["empty"]; .empty | cpu / 10; "under"; 0.5),
  (("boss", "hated", "pile") as $case
   | row("crowd, \($case): longest tick, ms"; [$case]; .[$case].tick_ms.max; "at most"; if $case == "hated" then 25 else 50 end)),
  ((.[0][] | select(.shape and (.name | startswith("large_")))) as {$shape, $limit}
   | row("growth, \($shape): CPU for ten times the size"; ["small_\($shape)", "large_\($shape)"];
         .["large_\($shape)"].cpu_ms / .["small_\($shape)"].cpu_ms; "at most"; $limit)),
  row("half load: 1,000,000 entities at this --rate"; ["half_load"]; .half_load.rate),
  row("  stepped, wall ms a second"; ["half_load"]; .half_load.wall_ms_per_second),
  row("  p99 from a command to its event, ms"; ["latency"]; .latency.latency_ms.p99; "under"; 100),
  row("  late ticks while taking snapshots"; ["snapshot"]; .snapshot.late_ticks; "at most"; 0),
  row("  snapshots finished meanwhile"; ["snapshot"]; .snapshot.snapshots; "at least"; 2),
  row("recovery, 100,000 NPCs: kill to next commit, ms"; ["recovery"]; .recovery.recovery_ms; "under"; 250),
  (("still", "battle") as $name
   | row("\($name), 100,000 NPCs: a handover's delay, ms"; ["handover_\($name)"];
         .["handover_\($name)"].takeover_ms; "at most"; 100),
     row("  a killed leader's, ms"; ["kill_\($name)"]; .["kill_\($name)"].takeover_ms; "under"; 500)),
  row("  late ticks while being backed up"; ["backed_up"]; .backed_up.late_ticks; "at most"; 0),
  row("  backups finished meanwhile"; ["backups"]; .backups.count; "at least"; 2),
  row("stream, still, 100,000 NPCs: a lost host's delay, s"; ["lost_host"]; .lost_host.takeover_ms / 1000; "under"; 15),
  row("  what replication adds to a tick, ms"; ["in_stream", "in_folder"];
      .in_stream.tick_ms.p50 - .in_folder.tick_ms.p50),
  row("  the most commands a second, thousands"; ["stream_flood"];
      .stream_flood | .commands / .seconds / .wall_ms_per_second)
