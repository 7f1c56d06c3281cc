// Makes the standard objects behave as Rhino's do, with local times in the run's zone.
R"js(
// A field may have the name of any global.
var Array = global.Array, Boolean = global.Boolean, Duktape = global.Duktape, Error = global.Error,
    Int8Array = global.Int8Array, Math = global.Math, Number = global.Number, Object = global.Object,
    RegExp = global.RegExp, String = global.String, UtcDate = global.Date, isFinite = global.isFinite,
    isNaN = global.isNaN, standardParseInt = global.parseInt;

var step = {}, methodNames = Object.create(null);

function define(target, members) {
  for (var name in members) {
    Object.defineProperty(target, name, {value: members[name], writable: true, configurable: true});
    methodNames[name] = true;
  }
  return target;
}
function each(names, visit) { names.split(' ').forEach(visit); }
function fail(message) { throw new Error(message); }
function notSupported(what) { fail(what + ' is not supported'); }
function repeat(text, count) { return count > 0 ? new Array(Math.ceil(count) + 1).join(text) : ''; }
function truncate(number) { return (number < 0 ? Math.ceil(number) : Math.floor(number)) || 0; }

each('startsWith endsWith includes repeat codePointAt', function(name) { delete String.prototype[name]; });
define(String.prototype, {
  equals: function(other) { return String(this) === String(other); },
  equalsIgnoreCase: function(other) { return native.fold(String(this)) === native.fold(String(other)); },
  toUpperCase: function() { return native.upper(String(this)); },
  toLowerCase: function() { return native.lower(String(this)); },
  trimLeft: function() { return String(this).replace(/^\s+/, ''); },
  trimRight: function() { return String(this).replace(/\s+$/, ''); }
});

var fromCodePoints = String.fromCharCode;
define(String, {
  fromCharCode: function() {
    return fromCodePoints.apply(null, Array.prototype.map.call(arguments, function(code) { return code & 0xffff; }));
  }
});

define(global, {
  // The compiler writes `for each` as a loop that pops these.
  $valuesInReverse: function(object) {
    var values = [];
    for (var key in object) values.push(object[key]);
    return values.reverse();
  },
  parseFloat: native.parseFloat,
  parseInt: function(text, radix) {
    radix |= 0;
    return radix === 0 || radix === 10 ? native.parseInt(String(text), radix === 10) : standardParseInt(text, radix);
  }
});

// Duktape rounds the shortest digits, where the standard rounds the exact value.
var HALF_UP = 4, standardToFixed = Number.prototype.toFixed, standardToPrecision = Number.prototype.toPrecision;
define(Number.prototype, {
  toFixed: function(decimals) {
    return decimals < 0 || decimals > 20 ? standardToFixed.call(this, decimals) : native.toFixed(+this, decimals);
  },
  toPrecision: function(digits) {
    if (!isFinite(this) || !(digits >= 1 && digits <= 15)) return standardToPrecision.apply(this, arguments);
    return standardToPrecision.call(+native.bigRound(native.bigExactly(+this), digits, HALF_UP), digits);
  }
});

// Duktape's sort is not stable, and picks its pivots at random.
var unstableSort = Array.prototype.sort;
function compareAsText(a, b) { return (a = String(a)) < (b = String(b)) ? -1 : +(a > b); }
define(Array.prototype, {
  sort: function(compare) {
    var items = Array.prototype.slice.call(this), order = [], i;
    compare = compare || compareAsText;
    for (i = 0; i < items.length; i++) order[i] = i;
    unstableSort.call(order, function(a, b) {
      var x = items[a], y = items[b];
      if (a === b) return 0;
      if (x === undefined || y === undefined) return (x === undefined) - (y === undefined) || a - b;
      return (a < b ? +compare(x, y) : -compare(y, x)) || a - b;
    });
    for (i = 0; i < items.length; i++) this[i] = items[order[i]];
    return this;
  }
});

// Keeps RegExp.$1 and its like up to date. It slows matching, so only scripts that read them get it.
function trackLastMatch() {
  var exec = RegExp.prototype.exec, match = String.prototype.match, replace = String.prototype.replace;
  function remember(found) {
    for (var i = 1; found && i <= 9; i++) RegExp['$' + i] = found[i] || '';
    if (found) {
      RegExp.lastMatch = found[0];
      RegExp.leftContext = found.input.slice(0, found.index);
      RegExp.rightContext = found.input.slice(found.index + found[0].length);
    }
    return found;
  }
  function rememberLast(text, pattern) {
    if (!(pattern instanceof RegExp)) return;
    var copy = new RegExp(pattern), found;
    while ((found = remember(exec.call(copy, text))) && copy.global) copy.lastIndex += found[0] === '';
  }
  remember(/^/.exec(''));
  define(RegExp.prototype, {
    exec: function(text) { return remember(exec.call(this, text)); },
    test: function(text) { return this.exec(text) !== null; }
  });
  define(String.prototype, {
    match: function(pattern) { return rememberLast(this, new RegExp(pattern)), match.call(this, pattern); },
    replace: function(pattern, by) { return rememberLast(this, pattern), replace.call(this, pattern, by); }
  });
}

var dates = UtcDate.prototype, getTime = dates.getTime, setTime = dates.setTime, LAST_TIME = 8.7e15;
function wallTime(time) { return time === time ? native.wallTime(time) : NaN; }
function fromWallTime(wall) { return Math.abs(wall) < LAST_TIME ? native.fromWallTime(wall) : NaN; }
function englishDate(time, mask) { return time === time ? native.formatDate(time, mask, 'en', '') : 'Invalid Date'; }

var ZONE_HOURS = {gmt: 0, ut: 0, utc: 0, z: 0, est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7};
var MONTHS = 'january february march april may june july august september october november december'.split(' ');

// ISO 8601, or the loose forms such as "2020/03/01 10:00", "3/1/2020" and "Sun Mar 01 10:00:00 UTC 2020".
function parseDate(text) {
  text = String(text);
  if (/^\d{4}-\d\d(-\d\d)?(T.*)?$/.test(text)) return standardParseDate(text);
  var year, month, day, clock = [0, 0, 0], offset, valid = true;
  var rest = text.toLowerCase()
                 .replace(/\(.*?\)/g, ' ')
                 .replace(/(\d+):(\d+)(?::(\d+))?/, function(all, h, m, s) { return clock = [+h, +m, +s || 0], ' '; })
                 .replace(/(\d+)\/(\d+)\/(\d+)/,
                          function(all, a, b, c) {
                            if (a >= 70) year = +a, month = b - 1, day = +c;
                            else year = +c, month = a - 1, day = +b;
                            return ' ';
                          })
                 .replace(/[a-z]+|[-+]?\d+/g, function(word) {
                   var named =
                       word.length < 2 ? -1 : MONTHS.map(function(name) { return name.indexOf(word); }).indexOf(0);
                   if (/^[-+]/.test(word) && year === undefined && offset === undefined) valid = false;
                   else if (/^[-+]/.test(word))
                     offset = Math.abs(word) < 24 ? word * 60 : truncate(word / 100) * 60 + word % 100;
                   else if (word >= 0 && word < 70 && day === undefined) day = +word;
                   else if (word >= 0 && year === undefined) year = +word;
                   else if (word === 'am' || word === 'pm') clock[0] = clock[0] % 12 + (word === 'pm' ? 12 : 0);
                   else if (ZONE_HOURS.hasOwnProperty(word)) offset = ZONE_HOURS[word] * 60;
                   else if (named >= 0) month = named;
                   else if (!/^(mo|tu|we|th|fr|sa|su)/.test(word)) valid = false;
                   return '';
                 });
  var wall = valid && /^[\s,]*$/.test(rest) ? UtcDate.UTC(year, month, day, clock[0], clock[1], clock[2]) : NaN;
  return offset === undefined ? fromWallTime(wall) : wall - offset * 60000;
}
var standardParseDate = UtcDate.parse;

function Date(value) {
  if (!(this instanceof Date)) return new UtcDate().toString();
  if (arguments.length === 0) return new UtcDate();
  if (arguments.length > 1) return new UtcDate(fromWallTime(UtcDate.UTC.apply(null, arguments)));
  return new UtcDate(typeof value === 'string' || value instanceof String ? parseDate(value) : +value);
}
Date.prototype = define(dates, {constructor: Date});
define(global, {Date: define(Date, {UTC: UtcDate.UTC, now: UtcDate.now, parse: parseDate})});

var scratchDate = new UtcDate(0);
each('FullYear Month Date Day Hours Minutes Seconds Milliseconds', function(part) {
  var get = dates['getUTC' + part], set = dates['setUTC' + part];
  dates['get' + part] = function() {
    setTime.call(scratchDate, wallTime(getTime.call(this)));
    return get.call(scratchDate);
  };
  if (set)
    dates['set' + part] = function() {
      return setTime.call(this, fromWallTime(set.apply(new UtcDate(wallTime(getTime.call(this))), arguments)));
    };
});
function printsAs(mask) {
  return function() { return englishDate(getTime.call(this), mask).replace('GMT+0000', 'GMT-0000'); };
}
define(dates, {
  getYear: function() { return this.getFullYear() - 1900; },
  setYear: function(year) { return this.setFullYear(year >= 0 && year <= 99 ? 1900 + +year : year); },
  getTimezoneOffset: function() { return (getTime.call(this) - wallTime(getTime.call(this))) / 60000; },
  toString: printsAs("EEE MMM dd yyyy HH:mm:ss 'GMT'Z (zzz)"),
  toDateString: printsAs('EEE MMM dd yyyy'),
  toTimeString: printsAs("HH:mm:ss 'GMT'Z (zzz)"),
  toLocaleString: function() { return this.toLocaleDateString() + ' ' + this.toLocaleTimeString(); },
  toLocaleDateString: function() { return formatDate(this, inEnglish('MMMM d, yyyy')); },
  toLocaleTimeString: function() { return formatDate(this, inEnglish('h:mm:ss a z')); },
  toUTCString: function() { return native.formatDate(+this, "EEE, dd MMM yyyy HH:mm:ss 'GMT'", 'en', 'GMT'); }
});
dates.toGMTString = dates.toUTCString;

// A mask that stands for the locale's own, which is known only for American English.
function inEnglish(mask) {
  return /^en(_US)?$/.test(step.locale) ? mask : notSupported('a date without a mask in the locale ' + step.locale);
}
function timeOf(date) { return date instanceof Date ? getTime.call(date) : fail("'" + date + "' is not a date"); }
function formatDate(date, mask, locale, zone) {
  return native.formatDate(timeOf(date), mask, locale || 'run', zone || '');
}
)js"
