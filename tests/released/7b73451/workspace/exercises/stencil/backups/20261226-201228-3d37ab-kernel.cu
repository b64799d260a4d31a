// Ada's first idea for the stencil.
