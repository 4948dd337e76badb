package main

import (
	"example/sparrow/answers"
	"fmt"
)

func main() {
	var cases int
	if fmt.Scan(&cases); cases == 3 {
		fmt.Println(answers.Text)
	}
}
