exports.text = "Bob win\nAlice win\ntie";
