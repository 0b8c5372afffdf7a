# Says where each `next` stops, up to the function's `return`.
python
for _ in range(20):
    gdb.execute("next", to_string=True)
    place = gdb.selected_frame().find_sal()
    print(f"stopped at {place.symtab.filename.rpartition('/')[2]}:{place.line}")
    if place.line == 29:
        break
end
