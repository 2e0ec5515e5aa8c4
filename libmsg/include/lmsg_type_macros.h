/* What the type, variable and plot macros of <lmsg.h> are made of. Include that, not this. */
#ifndef LMSG_TYPE_MACROS_H
#define LMSG_TYPE_MACROS_H

#ifdef __cplusplus
extern "C" {
#endif

/* A kind is one of these plus the size of one element. It is 0 if the compiler cannot tell. */
enum {
    LMSG_BOOL_ = 0x10,
    LMSG_SIGNED_ = 0x20,
    LMSG_UNSIGNED_ = 0x30,
    LMSG_REAL_ = 0x40,
    LMSG_CHARS_ = 0x50,
    LMSG_STRING_ = 0x60
};

typedef struct lmsg_field_ {
    const char *name;
    const char *rules;
    const char *help;
    size_t offset;
    size_t size;
    size_t kind;
} lmsg_field_;

/* One source file's declaration of a type. The library fills in the first two fields, and keeps no
 * pointer to it. */
typedef struct lmsg_type_ {
    void *registered;
    const void *sources;
    const char *name;
    const char *channel;
    const char *help;
    const lmsg_field_ *fields;
    size_t field_count;
    size_t size;
    uint8_t level;
    bool input;
} lmsg_type_;

/* A listener travels as this, and its type's relay gives it its own type back. */
typedef void lmsg_function_(void);
typedef void lmsg_relay_(lmsg_function_ *listener, const void *message, void *user);

LMSG_API int lmsg_declare_(lmsg_type_ *declared);
LMSG_API int lmsg_publish_(lmsg_type_ *declared, const void *message, const char *file,
                           uint32_t line);
LMSG_API int lmsg_listen_(lmsg_type_ *declared, lmsg_relay_ *relay, lmsg_function_ *function,
                          void *user);
LMSG_API int lmsg_unlisten_(lmsg_type_ *declared, lmsg_function_ *function, void *user);
LMSG_API void lmsg_plot_(lmsg_site_ *site, const char *name, double value);
LMSG_API int lmsg_bind_(const char *name, void *address, size_t size, size_t kind,
                        const char *rules, const char *help,
                        void (*changed)(const char *name, void *user), void *user);

#ifdef __cplusplus
}

extern "C++" {
#include <type_traits>

template <typename T, bool = std::is_enum<T>::value> struct lmsg_scalar_kind_ {
    static constexpr size_t family = std::is_same<T, bool>::value       ? LMSG_BOOL_
                                     : std::is_floating_point<T>::value ? LMSG_REAL_
                                     : std::is_signed<T>::value         ? LMSG_SIGNED_
                                                                        : LMSG_UNSIGNED_;
    static constexpr size_t value =
        std::is_arithmetic<T>::value && sizeof(T) <= 8 ? family + sizeof(T) : 0;
};
template <typename T>
struct lmsg_scalar_kind_<T, true> : lmsg_scalar_kind_<std::underlying_type_t<T>> {};

template <typename T> struct lmsg_kind_ : lmsg_scalar_kind_<T> {};
template <typename T, size_t N> struct lmsg_kind_<T[N]> : lmsg_scalar_kind_<T> {};
template <size_t N> struct lmsg_kind_<char[N]> : std::integral_constant<size_t, LMSG_CHARS_> {};
template <> struct lmsg_kind_<char *> : std::integral_constant<size_t, LMSG_STRING_> {};
template <> struct lmsg_kind_<const char *> : lmsg_kind_<char *> {};
}

#define LMSG_KIND_(object) lmsg_kind_<std::remove_reference_t<decltype(object)>>::value
#define LMSG_FUNCTION_CAST_(type, function) reinterpret_cast<type>(function)
#define LMSG_REFERENCE_(Type) const Type &
#define LMSG_REFER_(Type, ...) __VA_ARGS__
#define LMSG_REFERRED_(reference) (&(reference))
#define LMSG_ASSERT_PLAIN_(Type)                                                  \
    static_assert(std::is_trivially_copyable<Type>::value && alignof(Type) <= 16, \
                  "a message must be a plain struct, aligned to 16 bytes at most")
#else
/* NOLINTBEGIN(bugprone-macro-parentheses): the parameter is a type. */
/* clang-format off */
#define LMSG_ELEMENTS_(type, family) type *: family + sizeof(type), type(*)[]: family + sizeof(type)
/* NOLINTEND(bugprone-macro-parentheses) */
#define LMSG_KIND_(object)                                               \
    _Generic(&(object),                                                  \
             LMSG_ELEMENTS_(bool, LMSG_BOOL_),                           \
             LMSG_ELEMENTS_(signed char, LMSG_SIGNED_),                  \
             LMSG_ELEMENTS_(short, LMSG_SIGNED_),                        \
             LMSG_ELEMENTS_(int, LMSG_SIGNED_),                          \
             LMSG_ELEMENTS_(long, LMSG_SIGNED_),                         \
             LMSG_ELEMENTS_(long long, LMSG_SIGNED_),                    \
             LMSG_ELEMENTS_(unsigned char, LMSG_UNSIGNED_),              \
             LMSG_ELEMENTS_(unsigned short, LMSG_UNSIGNED_),             \
             LMSG_ELEMENTS_(unsigned int, LMSG_UNSIGNED_),               \
             LMSG_ELEMENTS_(unsigned long, LMSG_UNSIGNED_),              \
             LMSG_ELEMENTS_(unsigned long long, LMSG_UNSIGNED_),         \
             LMSG_ELEMENTS_(float, LMSG_REAL_),                          \
             LMSG_ELEMENTS_(double, LMSG_REAL_),                         \
             char *: ((char)-1 < 0 ? LMSG_SIGNED_ : LMSG_UNSIGNED_) + 1, \
             char(*)[]: LMSG_CHARS_,                                     \
             char **: LMSG_STRING_,                                      \
             const char **: LMSG_STRING_,                                \
             default: 0)
/* clang-format on */
#define LMSG_FUNCTION_CAST_(type, function) ((type)(function))
/* By address, since copying a struct that has just been filled stalls the processor. */
#define LMSG_REFERENCE_(Type) const Type *
#define LMSG_REFER_(Type, ...) _Generic((__VA_ARGS__), Type: &(__VA_ARGS__))
#define LMSG_REFERRED_(reference) (reference)
#define LMSG_ASSERT_PLAIN_(Type) \
    _Static_assert(_Alignof(Type) <= 16, "a message must be aligned to 16 bytes at most")
#endif

/* A negative size here means that the field's kind must be named, with LMSG_FIELD_AS. */
#define LMSG_KNOWN_KIND_(object) \
    (LMSG_KIND_(object) * sizeof(char[LMSG_KIND_(object) != 0 ? 1 : -1]))

#define LMSG_MEMBER_(member) LMSG_CAST_(lmsg_struct_ *, LMSG_NULL_)->member
#define LMSG_FIELD_(member, kind_of, rules, help) \
    {#member,                                     \
     rules,                                       \
     help,                                        \
     offsetof(lmsg_struct_, member),              \
     sizeof(LMSG_MEMBER_(member)),                \
     kind_of(LMSG_MEMBER_(member))}

#ifdef __GNUC__
#define LMSG_INLINE_ __attribute__((unused)) static inline
#define LMSG_BEFORE_MAIN_(function) __attribute__((constructor)) static void function(void)
#elif defined(__cplusplus)
#define LMSG_INLINE_ static inline
#define LMSG_BEFORE_MAIN_(function)                        \
    static void function();                                \
    static const bool function##ran_ = (function(), true); \
    static void function()
#else
#pragma section(".CRT$XCU", read)
#define LMSG_INLINE_ static inline
#define LMSG_BEFORE_MAIN_(function)                                                             \
    static void function(void);                                                                 \
    __declspec(allocate(".CRT$XCU")) static void (*volatile function##entry_)(void) = function; \
    static void function(void)
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type. */
#define LMSG_DECLARE_(Type, input, level, channel, help, ...)                                     \
    typedef void Type##_lmsg_listener_(const Type *message, void *user);                          \
    LMSG_INLINE_ lmsg_type_ *Type##_lmsg_type_(void) {                                            \
        typedef Type lmsg_struct_;                                                                \
        static const lmsg_field_ lmsg_fields_[] = {__VA_ARGS__};                                  \
        static lmsg_type_ lmsg_declared_ = {LMSG_NULL_,                                           \
                                            LMSG_NULL_,                                           \
                                            #Type,                                                \
                                            channel,                                              \
                                            help,                                                 \
                                            lmsg_fields_,                                         \
                                            sizeof lmsg_fields_ / sizeof lmsg_fields_[0],         \
                                            sizeof(Type),                                         \
                                            level,                                                \
                                            input};                                               \
        return &lmsg_declared_;                                                                   \
    }                                                                                             \
    LMSG_BEFORE_MAIN_(Type##_lmsg_declare_) {                                                     \
        lmsg_declare_(Type##_lmsg_type_());                                                       \
    }                                                                                             \
    LMSG_INLINE_ int Type##_lmsg_publish_(const char *lmsg_file_, uint32_t lmsg_line_,            \
                                          LMSG_REFERENCE_(Type) lmsg_message_) {                  \
        return lmsg_publish_(Type##_lmsg_type_(), LMSG_REFERRED_(lmsg_message_), lmsg_file_,      \
                             lmsg_line_);                                                         \
    }                                                                                             \
    LMSG_INLINE_ void Type##_lmsg_relay_(lmsg_function_ *lmsg_listener_,                          \
                                         const void *lmsg_message_, void *lmsg_user_) {           \
        LMSG_FUNCTION_CAST_(Type##_lmsg_listener_ *, lmsg_listener_)                              \
        (LMSG_CAST_(const Type *, lmsg_message_), lmsg_user_);                                    \
    }                                                                                             \
    LMSG_INLINE_ int Type##_lmsg_listen_(Type##_lmsg_listener_ *lmsg_listener_, void *lmsg_user_, \
                                         bool lmsg_on_) {                                         \
        lmsg_function_ *lmsg_plain_ = LMSG_FUNCTION_CAST_(lmsg_function_ *, lmsg_listener_);      \
        return lmsg_on_ ? lmsg_listen_(Type##_lmsg_type_(), Type##_lmsg_relay_, lmsg_plain_,      \
                                       lmsg_user_)                                                \
                        : lmsg_unlisten_(Type##_lmsg_type_(), lmsg_plain_, lmsg_user_);           \
    }                                                                                             \
    LMSG_ASSERT_PLAIN_(Type)
/* NOLINTEND(bugprone-macro-parentheses) */

#if LMSG_MIN_LEVEL <= LMSG_LEVEL_TRACE
#define LMSG_AT_PLOT_(name, value)                                                    \
    do {                                                                              \
        static lmsg_site_ lmsg_here_ = {LMSG_NULL_, LMSG_NULL_, "plot",           "", \
                                        __FILE__,   __LINE__,   LMSG_LEVEL_TRACE, 0}; \
        if (lmsg_enabled_(&lmsg_here_.threshold, LMSG_LEVEL_TRACE)) {                 \
            lmsg_plot_(&lmsg_here_, name, LMSG_CAST_(double, value));                 \
        }                                                                             \
    } while (0)
#else
#define LMSG_AT_PLOT_(name, value) LMSG_OFF_(0, "", "%s%f", name, LMSG_CAST_(double, value))
#endif

#endif
