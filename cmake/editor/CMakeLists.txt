# Added by _movenext_add_editor_directory, once for each target.
_movenext_add_editor_target(${target})
