# The same program without CMake. Build it with
#   PKG_CONFIG_PATH=/where/movenext/is/installed/lib/pkgconfig make
MOVENEXT := $(shell pkg-config --variable=movenext movenext)
FLAGS := -std=c++17 $(shell pkg-config --cflags movenext) $(CPPFLAGS) $(CXXFLAGS)
LDLIBS += $(shell pkg-config --libs movenext)

# The copies are beside each other, so main.cpp finds the lowered header. With -iquote it would
# still find one that is not lowered.
lowered/greeter: lowered/main.cpp lowered/greeting.hpp
	$(CXX) $(FLAGS) -iquote . $< $(LDFLAGS) $(LDLIBS) -o $@

# The tool keeps the time stamp of output that has not changed. Here the program has no other record
# of the headers that it depends on, so the copy is touched.
lowered/main.cpp lowered/greeting.hpp: lowered/%: %
	@mkdir -p $(@D)
	$(MOVENEXT) $< -o $@ --depfile $@.d -- $(FLAGS)
	@touch $@

-include lowered/*.d
