let[@inline never] wrap i = (i, i, i, i, i)
