# Says where each `next` stops, up to the function's `return`.
python
stops = []
for _ in range(20):
    gdb.execute("next", to_string=True)
    place = gdb.selected_frame().find_sal()
    stops.append(f"{place.symtab.filename.rpartition('/')[2]}:{place.line}")
    if place.line == 29:
        break
print("stopped at", *stops)
end
