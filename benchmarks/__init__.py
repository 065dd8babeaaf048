"""refca timed beside its peers. Run from the root of a checkout."""
