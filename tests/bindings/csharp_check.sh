#!/usr/bin/env bash
# Agro.dll, as Mono builds it from the project's files, beside programs of its own.
source tests/bindings/setup.sh
cp "$BINDINGS/Agro.dll" "$TESTS"/{Behaviour,Keys,Play}.cs .
block bindings '## C#' csharp >Example.cs
save_wolf csharp Wolf.cs
for program in Behaviour Example Keys Play Wolf; do
    $MCS -debug -r:Agro.dll $program.cs
done

assert_exit 0 mono Example.exe
assert_equal "$OUT" "1 101"
mkdir links
ln -s "$(command -v agro)" links/agro
PATH=$PWD/links:$PATH assert_exit 0 mono Example.exe
LC_ALL=C check_wolf mono Wolf.exe
check_commands mono Play.exe
mono --debug Behaviour.exe
check_keys mono Keys.exe
