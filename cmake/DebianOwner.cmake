# The Debian package that a library came from. Empty if there is none.
function(vegbake_debian_owner library out)
  string(REGEX REPLACE "^/usr" "" path "${library}")  # A package may list either /lib or /usr/lib.
  execute_process(COMMAND dpkg-query --search "${path}" "/usr${path}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  set(${out} "${package}" PARENT_SCOPE)
endfunction()
