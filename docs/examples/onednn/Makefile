# Builds against an installed Tenon and oneDNN's headers. The plugin links to neither library.
VPATH := $(dir $(lastword $(MAKEFILE_LIST)))
CFLAGS ?= -O2 -ftree-vectorize -Wall -Wextra

all: tenon-onednn.so classify

tenon-onednn.so: plugin.c library.c plan.c rows.c matmul.c linear.c softmax.c onednn.h
	$(CC) -shared -fPIC -fvisibility=hidden -pthread -D_GNU_SOURCE $(CPPFLAGS) $(CFLAGS) \
		$(shell pkg-config --cflags tenon) -o $@ $(filter %.c,$^) -ldl

classify: classify.c
	$(CC) $(CFLAGS) -o $@ $< $(shell pkg-config --cflags --libs tenon)

.PHONY: all
