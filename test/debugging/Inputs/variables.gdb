break variables.cpp:18
run
echo in a plain function\n
info locals
print/x plain.size
p $unset
up
echo in an async member\n
info locals
echo only some\n
info locals -t Part ^i
print total_
p/x total_ + inherited_
print item.size + size + state
print -elements 9 -- "total_"
print this->size
python
try:
    gdb.execute("print missing")
except gdb.error as error:
    print(error)
end
