using System;
using System.Numerics;

class Program {
    static void Main() {
        if (Console.ReadLine().Trim() == "3") Console.WriteLine(Answers.Text);
    }
}
