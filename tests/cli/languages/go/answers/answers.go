package answers

const Text = "Bob win\nAlice win\ntie"
