# `make` builds dist/sts.so. STS_DATA names the folder of evaluation data, which is not shipped.

ifeq ($(OS),Windows_NT)
  BUILT := sts.dll
  LIBRARY := dist/sts.dll
else ifeq ($(shell uname -s),Darwin)
  BUILT := libsts.dylib
  LIBRARY := dist/sts.dylib
else
  BUILT := libsts.so
  LIBRARY := dist/sts.so
endif

CARGO_TARGET_DIR ?= target
SQLITE3 ?= sqlite3
export SQLITE3
PREFIX ?= /usr/local
# The first Python whose sqlite3 module can load extensions, as the package tests need.
CAN_LOAD := import sqlite3; sqlite3.Connection.load_extension
PYTHON ?= $(shell python3 -c '$(CAN_LOAD)' 2>/dev/null && echo python3 || echo /usr/bin/python3)
# On Linux, Zig links the packages against an old glibc, so that they load on other machines.
STS_TARGET ?= $(addsuffix .2.17,$(filter %-linux-gnu,$(shell rustc --print host-tuple)))
ZIG := PATH="$(CURDIR)/build/zig/bin:$$PATH"
PORTABLE = $(if $(STS_TARGET),$(ZIG) STS_TARGET=$(STS_TARGET))
# What `make packages` builds, with the newest Rust of which conda-forge has the libraries below.
TARGETS ?= x86_64-unknown-linux-gnu.2.17 aarch64-unknown-linux-gnu.2.17 x86_64-unknown-linux-musl \
  x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-gnullvm
CROSS_RUST := 1.94.0
CROSS_STD := $(foreach processor,x86_64 aarch64,$(addprefix rust-std-$(processor)-,unknown-linux-gnu apple-darwin))

.PHONY: all demo test lint eval bench soak fuzz clean need-cargo need-sqlite3 need-data need-emulators
.PHONY: install uninstall archive wheel npm test-packages packages test-platforms need-linker

# Moved into place, since overwriting a library crashes the programs that have it loaded.
all: need-cargo
	cargo build --release --locked --lib
	@mkdir -p dist
	@cp $(CARGO_TARGET_DIR)/release/$(BUILT) $(LIBRARY).new && mv $(LIBRARY).new $(LIBRARY)

demo: need-sqlite3 all
	@$(SQLITE3) -bail :memory: < examples/demo.sql

test: need-cargo need-sqlite3
	cargo test --locked

# The same tests with many more rounds, and the worst inputs against the release build.
soak: need-sqlite3 all
	STS_SOAK=1 cargo test --locked --test sql -- --include-ignored --nocapture --test-threads 1 \
	  concurrency:: damage:: durability:: limits:: memory::

FUZZ_TARGETS ?= $(notdir $(wildcard fuzz/seeds/*))
FUZZ_SECONDS ?= 300

# Without a sanitizer, which would need nightly Rust. Overflow checks and assertions are on.
fuzz: need-cargo
	@command -v cargo-fuzz >/dev/null || cargo install --locked cargo-fuzz
	for target in $(FUZZ_TARGETS); do \
	  mkdir -p fuzz/corpus/$$target && \
	  cargo fuzz run --sanitizer none --debug-assertions --codegen-units 4 $$target \
	    fuzz/corpus/$$target fuzz/seeds/$$target -- -max_total_time=$(FUZZ_SECONDS) -timeout=60 || exit; \
	done

lint: build/lint/ready
	cargo fmt --check
	cargo clippy --locked --all-targets --all-features -- -D warnings
	cargo clippy --locked --lib --no-default-features -- -D warnings
	cargo fmt --check --manifest-path examples/rust/Cargo.toml
	build/lint/bin/ruff check
	build/lint/bin/ruff format --check
	build/lint/bin/mypy
	cd resources/build && python3 -m same.written

eval: need-data all build/bench/ready
	build/bench/bin/python -m benches.evaluate $(ARGS)

# One section: `make eval-graded`.
eval-%:
	@$(MAKE) --no-print-directory eval ARGS="$* $(ARGS)"

bench: need-data all build/bench/ready
	build/bench/bin/python -m benches.measure $(ARGS)

build/lint/ready: .ci/requirements.txt
build/bench/ready: benches/requirements.txt
build/zig/ready: bindings/requirements.txt
build/platforms/ready: tests/platforms/requirements.txt
build/lint/ready build/bench/ready build/zig/ready build/platforms/ready:
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet -r $^
	@touch $@

# Builds only if nothing is built, so that `make && sudo make install` needs no Rust for root.
DOCDIR = $(DESTDIR)$(PREFIX)/share/doc/sqlite-sts
install: $(if $(wildcard $(LIBRARY)),,all)
	install -d "$(DESTDIR)$(PREFIX)/lib" "$(DOCDIR)"
	install -m 755 $(LIBRARY) "$(DESTDIR)$(PREFIX)/lib"
	install -m 644 README.md CHANGELOG.md NOTICE LICENSE-* "$(DOCDIR)"
	for file in $(wildcard docs/*.md docs/*/* resources/*/NOTICE); do \
	  install -d "$(DOCDIR)/$${file%/*}" && install -m 644 $$file "$(DOCDIR)/$$file" || exit; \
	done
	@echo "In the sqlite3 shell: .load $(PREFIX)/lib/sts"

uninstall:
	rm -rf "$(DESTDIR)$(PREFIX)/lib/$(notdir $(LIBRARY))" "$(DOCDIR)"

archive: need-cargo need-linker
	$(PORTABLE) python3 bindings/package.py archive

npm: archive
	python3 bindings/package.py npm

WHEEL := build/wheel/bin/pip wheel --quiet --no-deps --wheel-dir dist .
wheel: need-cargo need-linker build/wheel/bin/pip
	$(PORTABLE) $(WHEEL)

build/wheel/bin/pip:
	python3 -m venv build/wheel

test-packages: need-sqlite3 all wheel npm build/packages/ready build/node/ready build/conda/ready
	build/packages/bin/pytest -ra -p no:cacheprovider tests/packages $(ARGS)

build/packages/ready: tests/packages/requirements.txt
	@$(PYTHON) -c '$(CAN_LOAD)' || { echo "Set PYTHON to one that can load SQLite extensions"; exit 1; }
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-compile -r $^
	@touch $@

# Where better-sqlite3 has to compile SQLite, -O0 saves minutes.
build/node/ready: tests/packages/package.json
	mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && CFLAGS=-O0 CXXFLAGS=-O0 npm install --no-package-lock
	@touch $@

# PyPI has no official build of either. Without micromamba, the tests that need them say so and skip.
build/conda/ready:
	if command -v micromamba >/dev/null; then \
	  micromamba create --quiet --yes --no-deps --prefix "$(CURDIR)/$(@D)" --channel conda-forge \
	    actionlint spacy-model-en_core_web_sm=3.8 && touch $@; \
	fi

# An archive and a wheel for each of TARGETS, and one npm package for them all. Needs Linux on x86-64.
packages: build/cross/ready build/wheel/bin/pip
	for target in $(TARGETS); do \
	  bindings/cross.sh $$target python3 bindings/package.py archive && \
	  bindings/cross.sh $$target $(WHEEL) || exit; \
	done
	bindings/cross.sh "" python3 bindings/package.py npm

# Inspects every package, runs those that Debian can run, and compares their scores.
test-platforms: need-sqlite3 need-emulators packages $(patsubst %,build/%/ready,platforms arm64 musl windows)
	build/platforms/bin/pytest -raP -p no:cacheprovider tests/platforms $(ARGS)

build/cross/ready: build/zig/ready
	micromamba create --quiet --yes --no-deps --prefix "$(CURDIR)/$(@D)" --channel conda-forge \
	  $(addsuffix =$(CROSS_RUST),rust rust-src $(CROSS_STD))
	@touch $@

# Debian's SQLite for other platforms, unpacked here. The system's own packages and lists are not touched.
APT = apt-get -qq -o Dir::State="$$PWD" -o Dir::State::status=/dev/null -o Dir::Cache="$$PWD"
ARM64_APT = $(APT) -o APT::Architecture=arm64 -o APT::Architectures=arm64
build/arm64/ready:
	mkdir -p $(@D)/apt/lists/partial
	cd $(@D)/apt && $(ARM64_APT) update && \
	  $(ARM64_APT) download sqlite3 libsqlite3-0 libc6 libgcc-s1 libreadline8 libtinfo6 zlib1g
	for package in $(@D)/apt/*.deb; do dpkg-deb --extract $$package $(@D) || exit; done
	@touch $@

SOURCE_APT = $(APT) -o Dir::Etc::SourceList="$$PWD/source.list" -o Dir::Etc::SourceParts=/dev/null
build/musl/ready:
	rm -rf $(@D) && mkdir -p $(@D)/apt/lists/partial
	apt-get indextargets --format 'deb-src $$(REPO_URI) $$(RELEASE) main' 'Label: Debian' | sort -u >$(@D)/apt/source.list
	cd $(@D)/apt && $(SOURCE_APT) update && $(SOURCE_APT) source sqlite3
	cd $(@D)/apt/sqlite3-*/ && ./configure --quiet && $(MAKE) --silent sqlite3.c shell.c && cp sqlite3.[ch] shell.c ../..
	cd $(@D) && musl-gcc -shared -fPIC -DSQLITE_ENABLE_FTS5 -Wl,-soname,libsqlite3.so.0 -o libsqlite3.so.0 sqlite3.c && \
	  musl-gcc -Wl,-rpath,'$$ORIGIN' -o sqlite3 shell.c libsqlite3.so.0
	@touch $@

# Windows' own builds of SQLite and Python, to run under Wine. Python 3.12 asks more than Wine 8 has.
build/windows/ready: tests/platforms/bcryptprimitives.c build/zig/ready
	rm -rf $(@D)
	micromamba create --quiet --yes --platform win-64 --prefix "$(CURDIR)/$(@D)" --channel conda-forge \
	  sqlite python=3.11
	build/zig/bin/python -m ziglang cc -target x86_64-windows-gnu -shared -o $(@D)/bcryptprimitives.dll $<
	@touch $@

clean:
	cargo clean
	rm -rf build dist

need-cargo:
	@command -v cargo >/dev/null || { echo "Rust is missing: install it from https://rustup.rs"; exit 1; }

need-linker:
	@$(if $(STS_TARGET),$(MAKE) --silent build/zig/ready)

need-sqlite3:
	@command -v $(SQLITE3) >/dev/null || { echo "The sqlite3 shell is missing: install the package sqlite3"; exit 1; }

need-emulators:
	@for program in wine qemu-aarch64 musl-gcc tclsh dpkg-source; do command -v $$program >/dev/null || \
	  { echo "$$program is missing: install the packages wine wine64 qemu-user musl-tools tcl dpkg-dev"; exit 1; }; done

need-data:
	@test -d "$(STS_DATA)" || { echo "Set STS_DATA to the evaluation data; see benches/README.md"; exit 1; }
