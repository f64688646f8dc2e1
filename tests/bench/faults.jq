# Fails if the runs did not do the work that their figures stand for.
[
    (.[] | select(.workload == "still" and (.fighting != .npcs or (.refused // 0) > 0 or (.deaths // 0) > 0))
     | "\(.name): \(.fighting) of \(.npcs) NPCs fought, \(.deaths) died and \(.refused) commands were refused"),
    (.[] | select(.workload | IN("battle", "town", "corner", "instances")) | select(.deaths == 0 or .fighting == 0)
     | "\(.name): \(.fighting) NPCs fought and \(.deaths) died"),
    (.[] | select(.workload == "crowd" and .fighting == 0) | "\(.name): nobody fought"),
    (.[] | select(.workload and .workload != "empty" and .commands == 0) | "\(.name): no command was sent"),
    (.[] | select(.refused and .refused > .commands / 1000) | "\(.name): \(.refused) of \(.commands) commands were refused"),
    (map(select(.hash)) | group_by([.workload, .case, .npcs, .seconds, .commands, .rules, .ids // "tidy"])[]
     | select(map(.hash) | unique | length > 1)
     | "\(map(.name) | unique | join(" and ")): the same input gave different hashes")
]
| if length == 0 then "\nRuns of the same input gave the same hash, whatever their workers."
  else "\n\(unique | join("\n"))\n" | halt_error(1) end
