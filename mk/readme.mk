# make readme [SKIP='make test']: runs the README's commands, and `make install` and `make deb`, in copies of this tree
# where nothing is built. It leaves out the commands that hold the text SKIP.
.PHONY: readme
readme:
	@SKIP='$(SKIP)' tests/readme/run.sh build/readme
