#!/usr/bin/env python3
"""Usage: generate.py VERSION FOLDER

Makes FOLDER/python, FOLDER/node and FOLDER/csharp anew. Each is the whole source of a package: the files of
client/LANGUAGE, with the version filled in, and those that follow from agro.h and the tables.
"""
import shutil
import sys
from pathlib import Path

import for_csharp
import for_node
import for_python
from c_source import ROOT
from model import read_model

LANGUAGES = {'python': for_python.generate, 'node': for_node.generate, 'csharp': for_csharp.generate}
MANIFESTS = {'python': 'pyproject.toml', 'node': 'package.json', 'csharp': 'Agro.csproj'}


def main(version: str, folder: Path) -> None:
    model = read_model()
    for language, generate in LANGUAGES.items():
        package = folder / language
        shutil.rmtree(package, ignore_errors=True)
        shutil.copytree(ROOT / 'client' / language, package, ignore=shutil.ignore_patterns('__pycache__'))
        manifest = package / MANIFESTS[language]
        manifest.write_text(manifest.read_text(encoding='utf-8').replace('0.0.0', version), encoding='utf-8')
        for path, lines in generate(model).items():
            (package / path).write_text('\n'.join(lines) + '\n', encoding='utf-8')


if __name__ == '__main__':
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
