# From all runs to an SVG of `still`'s tick time against its NPC count, both on log scales.
include "median";

def decades: [(min | log10 | floor), (max | log10 | ceil)];
def place($decades; $from; $to): $from + ($to - $from) * (log10 - $decades[0]) / ($decades[1] - $decades[0]) | round;
def marks($decades): range($decades[0]; $decades[1] + 1) | if . < 0 then 1 / pow(10; -.) else pow(10; .) end;
def grouped: tostring | gsub("(?<digit>[0-9])(?=([0-9]{3})+$)"; "\(.digit),");
def text($x; $y; $anchor; $colour): "<text x='\($x)' y='\($y)' text-anchor='\($anchor)' fill='\($colour)'>\(.)</text>";

map(select(.name | startswith("still_"))) | group_by(.npcs)
| map({npcs: .[0].npcs, p50: (map(.tick_ms.p50) | median), p99: (map(.tick_ms.p99) | median)})
| (map(.npcs) | decades) as $across
| (map(.p50, .p99, 50) | decades) as $up
| def x: place($across; 70; 590);
  def y: place($up; 340; 50);
  def series($key; $colour; $nudge):
      "<polyline fill='none' stroke='\($colour)' stroke-width='2' points='\(map("\(.npcs | x),\(.[$key] | y)") | join(" "))'/>",
      (.[] | "<circle cx='\(.npcs | x)' cy='\(.[$key] | y)' r='3' fill='\($colour)'/>"),
      (last as $point | $key | text(($point.npcs | x) + 8; ($point[$key] | y) + $nudge; "start"; $colour));
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 390' font-family='sans-serif' font-size='13'>",
  "<rect width='640' height='390' fill='white'/>",
  ("Tick time of the workload still, 2 workers" | text(330; 26; "middle"; "black")),
  (marks($across) | "<path d='M\(x) 50V340' stroke='#ddd'/>", (x as $x | grouped | text($x; 358; "middle"; "#444"))),
  (marks($up) | "<path d='M70 \(y)H590' stroke='#ddd'/>", (y as $y | "\(.) ms" | text(62; $y + 4; "end"; "#444"))),
  ("Fighting NPCs" | text(330; 380; "middle"; "#444")),
  "<path d='M70 \(50 | y)H590' stroke='#444' stroke-dasharray='5 4'/>",
  ("real time: 50 ms" | text(76; (50 | y) + 15; "start"; "#444")),
  series("p50"; "#0072b2"; 12),
  series("p99"; "#d55e00"; -2),
  "</svg>"
