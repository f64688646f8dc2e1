#!/usr/bin/env bash
# The makefiles use no variable before it is defined, and leave nothing stale when flags change or a source goes.
source tests/support/cluster.sh

assert_exit 0 make --warn-undefined-variables --dry-run BUILD="$TMP/unbuilt" clean
assert_equal "$ERR" ''

# The real makefiles, on a made-up program.
mkdir -p "$TMP"/tree/{common/base,zoneworker}
cp -r Makefile mk "$TMP/tree"
cd "$TMP/tree"
echo 'int answer(void); int main(void) { return answer(); }' >zoneworker/main.c
echo 'int answer(void) { return ANSWER; }' >common/base/answer.c
sed -i 's/^WARNINGS :=/& -DANSWER=3/' Makefile
program=build/debug/bin/agro-zoneworker

assert_exit 0 make MODE=debug $program
assert_exit 3 $program
assert make --question MODE=debug $program

sed -i 's/-DANSWER=3/-DANSWER=4/' Makefile
assert_exit 0 make MODE=debug $program
assert_exit 4 $program
assert_exit 2 make MODE=debug $program CPPFLAGS=-UANSWER
assert_exit 0 make MODE=debug $program

rm common/base/answer.c
assert_exit 2 make MODE=debug $program
assert_contains "$ERR" answer
