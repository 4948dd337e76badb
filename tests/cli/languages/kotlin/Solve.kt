fun main() {
    if (readLine()!!.trim() == "3") println(answers())
}
