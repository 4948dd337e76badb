module example/sparrow

go 1.18
