own = n + n
check/zero = 0
check/times = 2 * n
label/spaced = n  +  n
