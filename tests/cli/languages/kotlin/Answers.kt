fun answers() = "Bob win\nAlice win\ntie"
