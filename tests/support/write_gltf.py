"""Usage: write_gltf.py NAME X

Writes NAME.gltf with NAME.bin, and NAME.glb: a floor of 20 by 10 with y up, from x = X and z = 0, at a height of 3.
It is one unit square used twice, through nodes that scale, turn, mirror and move it.
"""
import json
import math
import os
import struct
import sys

name, x = sys.argv[1], float(sys.argv[2])
data = struct.pack('<12f6H', 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0, 0, 1, 2, 0, 2, 3)
model = {
    'asset': {'version': '2.0'},
    'scene': 0,
    'scenes': [{'nodes': [0]}],
    'nodes': [
        {'translation': [x, 3, 0], 'children': [1, 2]},
        {'mesh': 0, 'scale': [10, 1, 10], 'rotation': [0, math.sqrt(0.5), 0, math.sqrt(0.5)],
         'translation': [0, 0, 10]},
        {'mesh': 0, 'scale': [-10, 1, 10], 'translation': [20, 0, 0]},
    ],
    'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],
    'accessors': [
        {'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3', 'min': [0, 0, 0], 'max': [1, 0, 1]},
        {'bufferView': 1, 'componentType': 5123, 'count': 6, 'type': 'SCALAR'},
    ],
    'bufferViews': [{'buffer': 0, 'byteLength': 48}, {'buffer': 0, 'byteOffset': 48, 'byteLength': 12}],
    'buffers': [{'byteLength': len(data)}],
}

text = json.dumps(model).encode()
text += b' ' * (-len(text) % 4)
chunks = struct.pack('<I4s', len(text), b'JSON') + text + struct.pack('<I4s', len(data), b'BIN\0') + data
with open(f'{name}.glb', 'wb') as file:
    file.write(struct.pack('<4sII', b'glTF', 2, 12 + len(chunks)) + chunks)

model['buffers'][0]['uri'] = f'{os.path.basename(name)}.bin'
with open(f'{name}.gltf', 'w') as file:
    json.dump(model, file)
with open(f'{name}.bin', 'wb') as file:
    file.write(data)
