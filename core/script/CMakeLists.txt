bankscope_layer(USES trace SOURCES
  lex/lexer.cpp)
