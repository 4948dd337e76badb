static class Answers {
    public const string Text = "Bob win\nAlice win\ntie";
}
