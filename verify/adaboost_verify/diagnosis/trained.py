def trained_cause(j):
    return None
