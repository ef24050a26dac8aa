/* Robots include this header of DOS, but use nothing from it. */
