# At each call of `show`, prints its label and the functions that async-bt names.
break show
run >/dev/null
python
lines = []
while gdb.selected_inferior().pid:
    chain = [line.split()[1] for line in gdb.execute("async-bt", to_string=True).splitlines()]
    lines.append(f"{gdb.parse_and_eval('label').string()}: {' '.join(chain)}.")
    gdb.execute("continue", to_string=True)
print("\n".join(lines))
end
