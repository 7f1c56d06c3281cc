// The Java classes that scripts commonly borrow. What is not here is refused when the script is compiled.
R"js(
function javaClass(constructor, methods, statics, parent) {
  constructor.prototype = define(Object.create(parent || Object.prototype), methods);
  return define(constructor, statics);
}
function required(result, problem) { return result === null ? fail(problem) : result; }
function isText(value) { return typeof value === 'string' || value instanceof String; }
function toBytes(data) { return new Int8Array(data); }
function javaText(value) { return typeof value === 'number' ? native.doubleText(value) : String(value); }

// java.lang.String. As in Rhino, it has the methods of a JavaScript string that Java's lacks.
function javaString(text) {
  if (text === null) return null;
  var string = Object.create(JavaString.prototype);
  string.$text = text;
  return native.internString(text, string);
}
function JavaString(value, charset) {
  if (value instanceof Int8Array) return javaString(native.decode(value, charset || 'UTF-8'));
  return javaString(arguments.length ? String(value) : '');
}
function cut(text, begin, end) {
  if (!(begin >= 0 && begin <= end && end <= text.length))
    fail("the range " + begin + " to " + end + " is outside the text '" + text + "'");
  return text.substring(begin, end);
}
function compareUnits(a, b) {
  for (var i = 0; i < a.length && i < b.length; i++)
    if (a[i] !== b[i]) return a.charCodeAt(i) - b.charCodeAt(i);
  return a.length - b.length;
}
function textOrChar(value) { return typeof value === 'number' ? String.fromCharCode(value) : String(value); }
function replaceEach(text, sought, by) {
  return sought === '' ? by + text.split('').join(by) + (text && by) : text.split(sought).join(by);
}
function ownText() { return this.$text; }
// A conversion to a primitive passes over this `toString`, as it gives an object, and takes `valueOf`.
function asJavaString() { return javaString(this.valueOf()); }
javaClass(JavaString, {
  toString: asJavaString,
  valueOf: ownText,
  toJSON: ownText,
  length: function() { return this.$text.length; },
  isEmpty: function() { return this.$text === ''; },
  charAt: function(at) { return cut(this.$text, at, at + 1).charCodeAt(0); },
  equals: function(other) { return isText(other) && this.$text === String(other); },
  equalsIgnoreCase: function(other) { return other !== null && this.$text.equalsIgnoreCase(other); },
  compareTo: function(other) { return compareUnits(this.$text, String(other)); },
  compareToIgnoreCase: function(other) { return compareUnits(native.fold(this.$text), native.fold(other)); },
  contains: function(part) { return this.$text.indexOf(part) >= 0; },
  startsWith: function(part, at) { return this.$text.substr(at || 0, String(part).length) === String(part); },
  endsWith: function(part) { return String(part) === '' || this.$text.slice(-String(part).length) === String(part); },
  indexOf: function(part, from) { return this.$text.indexOf(textOrChar(part), from); },
  lastIndexOf: function(part, from) { return from < 0 ? -1 : this.$text.lastIndexOf(textOrChar(part), from); },
  substring: function(
      begin, end) { return javaString(cut(this.$text, +begin, end === undefined ? this.$text.length : +end)); },
  concat: function(other) { return javaString(this.$text + other); },
  trim: function() { return javaString(this.$text.replace(/^[\x00- ]+|[\x00- ]+$/g, '')); },
  toUpperCase: function() { return javaString(native.upper(this.$text)); },
  toLowerCase: function() { return javaString(native.lower(this.$text)); },
  replace: function(sought, by) {
    if (sought instanceof RegExp) return this.$text.replace(sought, by);
    return javaString(replaceEach(this.$text, textOrChar(sought), textOrChar(by)));
  },
  replaceAll: function(pattern, by) { return javaString(native.replace(this.$text, pattern, by)); },
  replaceFirst: function(pattern, by) { return javaString(native.replace(this.$text, pattern, by, true)); },
  matches: function(pattern) { return native.matchGroups(this.$text, pattern) !== null; },
  split: function(pattern, limit) { return native.split(this.$text, pattern, limit).map(javaString); },
  getBytes: function(charset) { return native.encode(this.$text, charset || 'UTF-8'); },
  hashCode: function() {
    for (var hash = 0, i = 0; i < this.$text.length; i++) hash = hash * 31 + this.$text.charCodeAt(i) | 0;
    return hash;
  }
},
          {valueOf: function(value) { return javaString(javaText(value)); }}, String.prototype);
Duktape.fin(JavaString.prototype, native.forgetString);

function StringBuilder(start) { this.$text = start === undefined || typeof start === 'number' ? '' : String(start); }
function splice(builder, begin, end, text) {
  var old = builder.$text;
  return builder.$text = cut(old, 0, +begin) + text + old.slice(end), builder;
}
javaClass(StringBuilder, {
  valueOf: ownText,
  toString: asJavaString,
  length: JavaString.prototype.length,
  charAt: JavaString.prototype.charAt,
  indexOf: JavaString.prototype.indexOf,
  lastIndexOf: JavaString.prototype.lastIndexOf,
  substring: JavaString.prototype.substring,
  append: function(value) { return this.$text += javaText(value), this; },
  insert: function(at, value) { return splice(this, at, at, javaText(value)); },
  replace: function(begin, end, text) { return splice(this, begin, end, text); },
  'delete': function(begin, end) { return splice(this, begin, end, ''); },
  deleteCharAt: function(at) { return splice(this, at, at + 1, ''); },
  setLength: function(size) { this.$text = (this.$text + repeat('\0', size - this.$text.length)).slice(0, size); },
  reverse: function() {
    return this.$text = (this.$text.match(/[\ud800-\udbff][\udc00-\udfff]|[\s\S]/g) || []).reverse().join(''), this;
  }
});

// The boxed numbers and BigDecimal keep their text, so that no digit is lost.
var boxes = define({}, {
  toString: ownText,
  valueOf: function() { return +this.$text; },
  doubleValue: function() { return +this.$text; },
  longValue: function() { return truncate(exactly(this)); },
  intValue: function() { return truncate(this) | 0; },
  equals: function(other) { return isBox(other) ? this.$text === other.$text : +this === other; },
  compareTo: function(other) { return native.bigCompare(this.$text, String(other)); }
});
function isBox(value) { return boxes.isPrototypeOf(value); }
function box(Class, text) {
  var value = Object.create(Class.prototype);
  return value.$text = text, value;
}
function exactly(integer) {
  var fits = Math.abs(integer) < 9007199254740992 ||
             native.bigCompare(String(integer).replace('-', ''), '9007199254740992') <= 0;
  return fits ? +integer : fail(String(integer) + ' is too large for a JavaScript number');
}
function integerClass(least, most) {
  function read(value, radix) {
    var text = isText(value) || isBox(value) ? String(value) : isFinite(value) ? truncate(value).toFixed(0) : '';
    var digits = '0123456789abcdefghijklmnopqrstuvwxyz'.slice(0, radix || 10);
    if (!new RegExp('^[-+]?[' + digits + ']+$', 'i').test(text)) fail("'" + value + "' is not an integer");
    text = native.big(digits.length === 10 ? text : exactly(standardParseInt(text, radix)));
    if (native.bigCompare(text, least) < 0 || native.bigCompare(text, most) > 0) fail(text + ' is out of range');
    return text;
  }
  function Class(value, radix) { return box(Class, read(value, radix)); }
  function unsigned(radix) {
    return function(value) {
      if (value < 0 && most > 4e9) notSupported('the unsigned text of a negative Long');
      return javaString((value < 0 ? value >>> 0 : truncate(value)).toString(radix));
    };
  }
  return javaClass(Class, {}, {
    valueOf: Class,
    MIN_VALUE: +least,
    MAX_VALUE: +most,
    parse: function(text, radix) { return exactly(read(String(text), radix)); },
    toString: function(value, radix) { return javaString(truncate(value).toString(radix || 10)); },
    toHexString: unsigned(16),
    toOctalString: unsigned(8),
    toBinaryString: unsigned(2)
  },
                   boxes);
}
var Integer = integerClass('-2147483648', '2147483647'),
    Long = integerClass('-9223372036854775808', '9223372036854775807');
define(Integer, {parseInt: Integer.parse});
define(Long, {parseLong: Long.parse});

function parseDouble(text) { return required(native.parseDouble(String(text)), "'" + text + "' is not a number"); }
function Double(value) { return box(Double, native.doubleText(isText(value) ? parseDouble(value) : +value)); }
javaClass(Double, {isNaN: function() { return isNaN(this); }}, {
  valueOf: Double,
  parseDouble: parseDouble,
  isNaN: isNaN,
  NaN: NaN,
  MAX_VALUE: Number.MAX_VALUE,
  MIN_VALUE: Number.MIN_VALUE,
  toString: function(value) { return javaString(native.doubleText(+value)); }
},
          boxes);

function parseBoolean(value) { return String(value).toLowerCase() === 'true'; }
function JavaBoolean(value) { return Object.setPrototypeOf(new Boolean(parseBoolean(value)), JavaBoolean.prototype); }
javaClass(JavaBoolean, {booleanValue: Boolean.prototype.valueOf}, {valueOf: JavaBoolean, parseBoolean: parseBoolean},
          Boolean.prototype);
define(JavaBoolean, {TRUE: JavaBoolean(true), FALSE: JavaBoolean(false)});

function BigDecimal(value, context) {
  var text = typeof value !== 'number' ? native.big(value) : isFinite(value) ? native.bigExactly(value) : null;
  return decimal(required(text, value + ' is not a finite number'), context);
}
function decimal(text, context) {
  if (text !== null && context) text = native.bigRound(text, context.$precision, context.$mode);
  return box(BigDecimal, required(text, 'the result is a division by zero, or needs rounding'));
}
function arithmetic(operation) {
  return function(other, context) { return decimal(operation(this.$text, other.$text), context); };
}
var UNNECESSARY = 7, HALF_EVEN = 6, RoundingMode = {};
function MathContext(precision, mode) { this.$precision = precision, this.$mode = mode === undefined ? HALF_UP : mode; }
define(MathContext, {
  DECIMAL32: new MathContext(7, HALF_EVEN),
  DECIMAL64: new MathContext(16, HALF_EVEN),
  DECIMAL128: new MathContext(34, HALF_EVEN),
  UNLIMITED: new MathContext(0)
});
javaClass(BigDecimal, {
  add: arithmetic(native.bigAdd),
  subtract: arithmetic(native.bigSubtract),
  multiply: arithmetic(native.bigMultiply),
  remainder: arithmetic(native.bigRemainder),
  divide: function(other, how, mode) {
    if (how === undefined || how instanceof MathContext)
      return decimal(native.bigDivide(this.$text, other.$text, how && how.$precision, how && how.$mode));
    if (mode === undefined) mode = how, how = this.scale();
    return decimal(native.bigQuotient(this.$text, other.$text, how, mode));
  },
  setScale: function(
      scale, mode) { return decimal(native.bigSetScale(this.$text, scale, mode === undefined ? UNNECESSARY : mode)); },
  round: function(context) { return decimal(this.$text, context); },
  negate: function() { return decimal(native.bigNegate(this.$text)); },
  abs: function() { return this.signum() < 0 ? this.negate() : this; },
  max: function(other) { return this.compareTo(other) >= 0 ? this : other; },
  min: function(other) { return this.compareTo(other) <= 0 ? this : other; },
  signum: function() { return this.compareTo(0); },
  scale: function() { return native.bigScale(this.$text); },
  precision: function() { return native.bigPrecision(this.$text); },
  stripTrailingZeros: function() { return decimal(native.bigStrip(this.$text)); },
  toPlainString: function() { return javaString(native.bigPlain(this.$text)); }
},
          {
            valueOf: function(
                value, scale) { return BigDecimal(scale === undefined ? javaText(value) : value + 'E' + -scale); }
          },
          boxes);
define(BigDecimal, {ZERO: decimal('0'), ONE: decimal('1'), TEN: decimal('10')});
each('UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN UNNECESSARY',
     function(name, mode) { RoundingMode[name] = BigDecimal['ROUND_' + name] = mode; });

var JavaMath = {PI: Math.PI, E: Math.E, signum: Math.sign, round: function(x) { return Math.round(x) || 0; }};
each('abs acos asin atan atan2 cbrt ceil cos exp floor hypot log log10 max min pow random sin sqrt tan',
     function(name) { JavaMath[name] = Math[name]; });

// java.util.Date and java.sql.Timestamp, which are the values of fields.
function javaDate(time) { return Object.setPrototypeOf(new UtcDate(time), JavaDate.prototype); }
function JavaDate(year) {
  var parts = Array.prototype.slice.call(arguments);
  if (parts.length < 3) return javaDate(parts.length ? +new Date(year) : UtcDate.now());
  return parts[0] += 1900, javaDate(fromWallTime(UtcDate.UTC.apply(null, parts)));
}
javaClass(JavaDate, {
  toString: function() { return englishDate(+this, 'EEE MMM dd HH:mm:ss zzz yyyy'); },
  setYear: function(year) { this.setFullYear(1900 + +year); },
  before: function(other) { return +this < timeOf(other); },
  after: function(other) { return +this > timeOf(other); },
  equals: function(other) { return other instanceof Date && +this === +other; },
  compareTo: function(other) { return this.after(other) - this.before(other); },
  clone: function() { return javaDate(+this); }
},
          {}, dates);
function Timestamp(time, nanoseconds) {
  var stamp = Object.setPrototypeOf(new UtcDate(+time), Timestamp.prototype);
  return stamp.$finer = nanoseconds % 1e6 || 0, stamp;
}
javaClass(Timestamp, {
  getNanos: function() { return this.getUTCMilliseconds() * 1e6 + this.$finer; },
  toString: function() {
    return englishDate(+this, 'yyyy-MM-dd HH:mm:ss.') +
           (String(1e9 + this.getNanos()).slice(1).replace(/0+$/, '') || 0);
  }
},
          {}, JavaDate.prototype);

function Locale(language, country) {
  this.$text = String(language).toLowerCase() + (country ? '_' + String(country).toUpperCase() : '');
}
javaClass(Locale, {toString: ownText},
          {getDefault: function() { return new Locale(step.locale.slice(0, 2), step.locale.slice(3)); }});
var LOCALE_CONSTANTS = {
  ENGLISH: 'en',
  US: 'en_US',
  UK: 'en_GB',
  CANADA: 'en_CA',
  FRENCH: 'fr',
  FRANCE: 'fr_FR',
  GERMAN: 'de',
  GERMANY: 'de_DE',
  ITALIAN: 'it',
  ITALY: 'it_IT'
};
for (var constant in LOCALE_CONSTANTS) Locale[constant] = box(Locale, LOCALE_CONSTANTS[constant]);
function localeName(locale) { return !locale || String(locale) === step.locale ? 'run' : String(locale); }

function SimpleDateFormat(mask, locale) {
  this.$mask = mask === undefined ? inEnglish('M/d/yy h:mm a') : String(mask);
  this.$locale = localeName(locale), this.$zone = '';
}
javaClass(SimpleDateFormat, {
  format: function(date) {
    return javaString(
        formatDate(typeof date === 'number' ? javaDate(date) : date, this.$mask, this.$locale, this.$zone));
  },
  parse: function(
      text) { return javaDate(native.parseDate(text, this.$mask, this.$locale, this.$zone, this.$strict)); },
  applyPattern: function(mask) { this.$mask = String(mask); },
  setLenient: function(lenient) { this.$strict = !lenient; },
  setTimeZone: function(zone) { this.$zone = zone; }
});

function DecimalFormatSymbols(locale) {
  this.$locale = localeName(locale), this.$decimal = this.$grouping = this.$currency = '';
}
javaClass(DecimalFormatSymbols, {
  setDecimalSeparator: function(symbol) { this.$decimal = textOrChar(symbol); },
  setGroupingSeparator: function(symbol) { this.$grouping = textOrChar(symbol); },
  setCurrencySymbol: function(symbol) { this.$currency = String(symbol); }
});
function DecimalFormat(mask, symbols) {
  this.$mask = mask === undefined ? '#,##0.###' : String(mask);
  this.$symbols = symbols || new DecimalFormatSymbols();
}
function applyMask(operation, value, format) {
  var symbols = format.$symbols;
  return operation(value, format.$mask, symbols.$locale, symbols.$decimal, symbols.$grouping, symbols.$currency);
}
javaClass(DecimalFormat, {
  format: function(value) {
    if (value === null || isText(value)) fail("'" + value + "' is not a number");
    var exact = value instanceof BigDecimal || value instanceof Long;
    return javaString(applyMask(exact ? native.formatBig : native.formatNumber, exact ? value.$text : +value, this));
  },
  parse: function(text) {
    var number = applyMask(native.parseNumber, String(text), this);
    return number % 1 === 0 && Math.abs(number) < 9e15 ? Long(number) : Double(number);
  },
  applyPattern: function(mask) { this.$mask = String(mask); },
  setDecimalFormatSymbols: function(symbols) { this.$symbols = symbols; }
});

function base64Text(bytes) { return Duktape.enc('base64', bytes); }
var Base64 = define({}, {
  encodeBase64: function(bytes, chunked) {
    return native.encode(chunked ? base64Text(bytes).replace(/.{1,76}/g, '$&\r\n') : base64Text(bytes), 'UTF-8');
  },
  decodeBase64: function(data) {
    var digits = String(JavaString(data)).split('=')[0].replace(/-/g, '+').replace(/_/g, '/').replace(/[^\w+\/]/g, '');
    return toBytes(Duktape.dec('base64', digits.length % 4 === 1 ? digits.slice(0, -1) : digits));
  }
});

var packages = {
  java: {
    lang: {
      String: JavaString,
      StringBuilder: StringBuilder,
      StringBuffer: StringBuilder,
      Integer: Integer,
      Long: Long,
      Double: Double,
      Boolean: JavaBoolean,
      Math: JavaMath,
      System: {
        currentTimeMillis: UtcDate.now,
        out: {
          print: function(value) { native.print(javaText(value)); },
          println: function(value) { native.print((arguments.length ? javaText(value) : '') + '\n'); }
        }
      }
    },
    math: {BigDecimal: BigDecimal, MathContext: MathContext, RoundingMode: RoundingMode},
    sql: {Timestamp: Timestamp},
    text: {
      SimpleDateFormat: SimpleDateFormat,
      DecimalFormat: DecimalFormat,
      DecimalFormatSymbols: DecimalFormatSymbols,
      Normalizer: {
        normalize: function(text, form) { return javaString(native.normalize(text, form)); },
        Form: {NFC: 'NFC', NFD: 'NFD', NFKC: 'NFKC', NFKD: 'NFKD'}
      }
    },
    util: {Date: JavaDate, Locale: Locale, TimeZone: {getTimeZone: function(id) { return String(id); }}}
  },
  org: {apache: {commons: {codec: {binary: {Base64: Base64}}}}}
};
define(global, {Packages: packages, java: packages.java, org: packages.org});
)js"
