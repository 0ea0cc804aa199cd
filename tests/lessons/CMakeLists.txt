bankscope_test(lessons QT LINKS lessons figure)
