"""Prints what a threat plot shows: its title, each line as SECONDS:THREAT steps by the axes' labels, and each mark."""
import re
import sys
from xml.etree import ElementTree

root = ElementTree.parse(sys.argv[1]).getroot()


def axis(anchor, coordinate, offset):
    labels = [(float(text.attrib[coordinate]) - offset, float(text.text)) for text in root.findall("{*}text")
              if text.get("text-anchor") == anchor and text.text[0].isdigit()]
    (origin, _), (end, value) = labels[0], labels[-1]
    return lambda pixel: (float(pixel) - origin) / (end - origin) * value


seconds, threat = axis("middle", "x", 0), axis("end", "y", 4)
print(root.find("{*}text").text)
for line in sorted(root.findall(".//{*}path[@class='threat']"), key=lambda path: path.get("id")):
    steps = re.findall(r"[MH]([\d.]+)(?:[ V]([\d.]+))?", line.get("d"))
    print(line.get("id"), *(f"{seconds(x):.2f}:{round(threat(y)) if y else 'end'}" for x, y in steps))
legend = next(text for text in root.findall("{*}text") if "ttacker" in text.text)
for label in root.findall("{*}g[@class='switch']/{*}text"):
    width = 0 if label.get("text-anchor") == "end" else 7 * len(label.text)
    assert float(label.get("x")) + width < float(legend.get("x")), f"{label.text} reaches the legend"
for mark in root.findall("{*}g[@class='switch']/{*}title"):
    print(mark.text)
