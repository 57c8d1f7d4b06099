// One pass over the bytes. Every server encoding keeps ASCII bytes for ASCII characters, so only
// names need to know the encoding. Literals are delimited here and decoded by the server.
#include "core/syntax/lexer.h"

#include <algorithm>
#include <climits>

#include "core/error.h"
#include "core/syntax/pasted.h"
#include "core/syntax/unicode.h"

namespace rowmatch {
namespace {

using Kind = Token::Kind;

// Words after which "pattern (" is a call of a function, or the name of a table.
constexpr std::string_view before_call =
    " SELECT DISTINCT FROM JOIN LATERAL WITH WHERE HAVING ON BY AS AND OR NOT CASE WHEN THEN ELSE "
    "LIKE ILIKE TO BETWEEN MEASURES ";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

bool is_newline(char c) {
    return c == '\n' || c == '\r';
}

bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || is_newline(c);
}

class Lexer {
  public:
    Lexer(std::string_view text, LexerOptions options) : text_(text), options_(options) {}

    Token next(bool in_pattern) {
        skip_blanks();
        begin_ = at_;
        in_pattern_ = in_pattern;
        if (peek() == '`' || (peek() & 0x80) != 0)
            check_not_lookalike(text_.substr(at_), options_, static_cast<int>(at_));
        const Kind kind = scan();
        return {kind, static_cast<int>(begin_), static_cast<int>(at_)};
    }

  private:
    bool done() const { return at_ >= text_.size(); }

    char peek(size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }

    size_t wide_space(size_t ahead, bool in_word) const {
        if ((peek(ahead) & 0x80) == 0)
            return 0;
        return wide_space_length(text_.substr(at_ + ahead), options_, in_word);
    }

    bool sees_letter_or_digit(size_t ahead = 0) const {
        return is_digit(peek(ahead)) || (is_letter(peek(ahead)) && wide_space(ahead, true) == 0);
    }

    [[noreturn]] void unterminated(const char* what) const {
        throw Error(sqlstate::syntax_error, std::string("unterminated ") + what,
                    static_cast<int>(begin_));
    }

    void skip_spaces_and_line_comments() {
        for (;;) {
            if (is_space(peek())) {
                at_++;
            } else if (peek() == '-' && peek(1) == '-') {
                while (!done() && !is_newline(peek()))
                    at_++;
            } else {
                return;
            }
        }
    }

    void skip_blanks() {
        for (;;) {
            skip_spaces_and_line_comments();
            if (peek() == '/' && peek(1) == '*')
                skip_block_comment();
            else if (const size_t length = wide_space(0, false); length > 0)
                at_ += length;
            else
                return;
        }
    }

    void skip_block_comment() {
        begin_ = at_;
        size_t depth = 0;
        do {
            if (done())
                unterminated("/* comment");
            if (peek() == '/' && peek(1) == '*') {
                depth++;
                at_ += 2;
            } else if (peek() == '*' && peek(1) == '/') {
                depth--;
                at_ += 2;
            } else {
                at_++;
            }
        } while (depth > 0);
    }

    Kind scan() {
        if (done())
            return Kind::end;
        const char c = peek();
        const char letter = is_letter(c) ? static_cast<char>(c | 0x20) : '\0';
        if (c == '\'')
            return scan_string(0, !options_.standard_conforming_strings);
        if (c == '"')
            return scan_quoted_name(0);
        if (c == '$')
            return scan_dollar();
        if (peek(1) == '\'' && (letter == 'e' || letter == 'b' || letter == 'x'))
            return scan_string(1, letter == 'e');
        if (peek(1) == '\'' && letter == 'n')
            return scan_string(1, !options_.standard_conforming_strings);
        if (letter == 'u' && peek(1) == '&' && (peek(2) == '\'' || peek(2) == '"'))
            return scan_unicode();
        if (is_digit(c) || (c == '.' && is_digit(peek(1))))
            return scan_number();
        if (is_letter(c))
            return scan_word();
        at_++;
        return Kind::symbol;
    }

    Kind scan_word() {
        for (; sees_letter_or_digit() || peek() == '$'; at_++) {
            // A misspelt variable is no error: it matches any row.
            if (in_pattern_)
                check_not_lookalike(text_.substr(at_), options_, static_cast<int>(at_));
        }
        return Kind::word;
    }

    // Takes in more than is valid, which the server then refuses.
    Kind scan_number() {
        while (sees_letter_or_digit() || peek() == '.')
            at_++;
        return Kind::number;
    }

    Kind scan_string(size_t prefix, bool backslash_escapes) {
        at_ += prefix;
        do {
            if (!skip_quoted('\'', backslash_escapes))
                unterminated("quoted string");
        } while (string_continues());
        return Kind::string;
    }

    // A string goes on in another that follows on a later line.
    bool string_continues() {
        const size_t end = at_;
        skip_spaces_and_line_comments();
        const std::string_view gap = text_.substr(end, at_ - end);
        if (peek() == '\'' && std::any_of(gap.begin(), gap.end(), is_newline))
            return true;
        at_ = end;
        return false;
    }

    Kind scan_quoted_name(size_t prefix) {
        at_ += prefix;
        if (!skip_quoted('"', false))
            unterminated("quoted identifier");
        if (at_ - begin_ == prefix + 2)
            throw Error(sqlstate::syntax_error, "zero-length delimited identifier",
                        static_cast<int>(begin_));
        return Kind::quoted_name;
    }

    bool skip_quoted(char quote, bool backslash_escapes) {
        for (at_++; !done(); at_++) {
            if ((peek() == '\\' && backslash_escapes) || (peek() == quote && peek(1) == quote)) {
                at_++;
            } else if (peek() == quote) {
                at_++;
                return true;
            }
        }
        return false;
    }

    // U&'...' or U&"...", with its UESCAPE 'c' if it has one.
    Kind scan_unicode() {
        const Kind kind = peek(2) == '"' ? scan_quoted_name(2) : scan_string(2, false);
        Lexer ahead = *this;
        ahead.skip_blanks();
        const size_t word = ahead.at_;
        ahead.scan_word();
        if (to_upper(text_.substr(word, ahead.at_ - word), false) == "UESCAPE") {
            ahead.skip_blanks();
            if (ahead.peek() == '\'' && ahead.peek(2) == '\'')
                at_ = ahead.at_ + 3;
        }
        return kind;
    }

    Kind scan_dollar() {
        at_++;
        if (is_digit(peek())) {
            while (is_digit(peek()))
                at_++;
            return Kind::parameter;
        }
        size_t length = 0;
        while (sees_letter_or_digit(length))
            length++;
        if (peek(length) != '$' || in_pattern_)
            return Kind::symbol;
        const std::string_view tag = text_.substr(begin_, length + 2);
        const size_t closing = text_.find(tag, begin_ + tag.size());
        if (closing == std::string_view::npos)
            unterminated("dollar-quoted string");
        at_ = closing + tag.size();
        return Kind::string;
    }

    std::string_view text_;
    LexerOptions options_;
    size_t begin_ = 0;
    size_t at_ = 0;
    bool in_pattern_ = false;
};

// Whether the last of the tokens is the parenthesis of a clause's PATTERN.
bool opens_pattern(std::string_view text, const std::vector<Token>& tokens) {
    auto back = [&](size_t n) {
        const Token& token = tokens[tokens.size() - 1 - n];
        return to_upper(text.substr(token.begin, std::min(token.end - token.begin, 16)), false);
    };
    if (tokens.size() < 4 || back(1) != "PATTERN")
        return false;
    const std::string before = back(2);
    if (tokens[tokens.size() - 3].kind == Kind::symbol)
        return before == ")" || before == "]" || (before == "(" && back(3) == "MATCH_RECOGNIZE");
    return before_call.find(' ' + before + ' ') == std::string_view::npos;
}

// `spelling` starts at the opening quote.
std::string unquote(std::string_view spelling) {
    std::string name;
    for (size_t i = 1;; i++) {
        if (spelling[i] == '"' && (++i == spelling.size() || spelling[i] != '"'))
            return name;
        name += spelling[i];
    }
}

}  // namespace

std::vector<Token> tokenize(std::string_view text, LexerOptions options) {
    // Leaves room in an int for the longer text that a statement is rewritten to.
    if (text.size() > INT_MAX / 64)
        throw Error(sqlstate::program_limit_exceeded, "query text is too long");
    Lexer lexer(text, options);
    std::vector<Token> tokens;
    int pattern_depth = 0;
    do {
        const Token& token = tokens.emplace_back(lexer.next(pattern_depth > 0));
        const char symbol = token.kind == Kind::symbol ? text[token.begin] : '\0';
        if (symbol == '(' && (pattern_depth > 0 || opens_pattern(text, tokens)))
            pattern_depth++;
        else if (symbol == ')' && pattern_depth > 0)
            pattern_depth--;
    } while (tokens.back().kind != Kind::end);
    return tokens;
}

std::string variable_name(std::string_view text, Token token, LexerOptions options) {
    const std::string_view spelling = text.substr(token.begin, token.end - token.begin);
    if (token.kind == Kind::word)
        return to_upper(spelling, options.utf8);
    if (spelling.front() == '"')
        return unquote(spelling);
    const char escape = spelling.back() == '\'' ? spelling[spelling.size() - 2] : '\\';
    return decode_unicode_escapes(unquote(spelling.substr(2)), escape, options.utf8, token.begin);
}

std::string quote_name(std::string_view name) {
    std::string quoted = "\"";
    for (const char c : name)
        quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

}  // namespace rowmatch
