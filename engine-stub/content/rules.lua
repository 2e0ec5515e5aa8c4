-- Numbers that the prefabs and the level share.
return { walkers = 8 }
