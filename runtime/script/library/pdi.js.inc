// The functions that PDI adds to scripts.
R"js(
var ANY = Infinity, assignedVariables = Object.create(null);

// Checks the number of arguments. If one of the first `checked` is null the result is `ifNull`, and if one is
// undefined, undefined.
function pdi(name, least, most, checked, ifNull, body) {
  var member = {};
  member[name] = function() {
    var count = arguments.length, missing = false;
    if (count < least || count > most)
      fail(name + ' cannot take ' + count + (count === 1 ? ' argument' : ' arguments'));
    for (var i = 0; i < checked && i < count; i++) {
      if (arguments[i] === null) return ifNull;
      if (arguments[i] === undefined) missing = true;
    }
    return missing ? undefined : body.apply(null, arguments);
  };
  define(global, member);
}

each('upper lower trim', function(name) { pdi(name, 1, 1, 1, null, native[name]); });
each('initCap getDigitsOnly removeDigits escapeXml escapeHtml unEscapeXml unEscapeHtml escapeSQL protectXMLCDATA',
     function(name) { pdi(name, 1, 1, 0, null, native[name]); });
pdi('ltrim', 1, 1, 1, null, function(text) { return String(text).replace(/^[\t-\r ]+/, ''); });
pdi('rtrim', 1, 1, 1, null, function(text) { return String(text).replace(/[\t-\r ]+$/, ''); });
pdi('removeCRLF', 1, 1, 1, null, function(text) { return String(text).replace(/[\r\n]/g, ''); });
function padding(text, filler, size) { return native.padding(String(text), String(filler), size); }
pdi('lpad', 3, 3, 3, null, function(text, filler, size) { return padding(text, filler, size) + String(text); });
pdi('rpad', 3, 3, 3, null, function(text, filler, size) { return String(text) + padding(text, filler, size); });
pdi('fillString', 2, 2, 2, null, function(filler, count) {
  if (String(filler).length !== 1 || count <= -1) fail('fillString takes one character and a count');
  return repeat(String(filler), truncate(count));
});
pdi('substr', 2, 3, 1, null, function(text, from, count) {
  text = String(text), from = Math.round(from) || 0;
  return cut(text, from,
             arguments.length < 3 ? text.length : Math.min(text.length, from + Math.max(Math.round(count) || 0, 0)));
});
pdi('indexOf', 2, 3, 3, -1, function(text, part, from) { return String(text).indexOf(part, Math.round(from)); });
pdi('replace', 3, ANY, 2, null, function(text) {
  if (arguments.length % 2 === 0) fail('replace takes a text and then pairs of arguments');
  for (var i = 1; i < arguments.length; i += 2) text = native.replace(text, arguments[i], arguments[i + 1]);
  return text;
});
pdi('getOcuranceString', 2, 2, 2, 0, function(text, pattern) {
  return String(text) === '' ? 0
                             : native.replace(text, pattern, '--').length - native.replace(text, pattern, '-').length;
});
pdi('str2RegExp', 2, 2, 2, null, function(text, pattern) {
  var groups = native.matchGroups(text, pattern);
  return groups && groups.length ? groups.map(javaString) : null;
});
pdi('isRegExp', 0, ANY, 2, null, function(text) {
  for (var i = 1; i < arguments.length; i++)
    if (native.matchGroups(text, arguments[i])) return i;
  return -1;
});
pdi('decode', 2, ANY, 2, null, function(value) {
  var sought = value instanceof JavaString ? String(value) : value, count = arguments.length;
  for (var i = 1; i < count - 1; i += 2)
    if (arguments[i] === sought || arguments[i] === value) return arguments[i + 1];
  return count % 2 ? value : arguments[count - 1];
});
pdi('isEmpty', 1, 1, 1, true, function(value) { return String(value) === ''; });
pdi('isMailValid', 1, 1, 1, false, function(text) { return /@/.test(text) && /\./.test(text); });
pdi('LuhnCheck', 1, 1, 1, false, function(number) {
  return /^\d*$/.test(number) && String(number).split('').reverse().reduce(function(sum, digit, place) {
    return sum + (place % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : +digit);
  }, 0) % 10 === 0;
});

each('abs ceil floor', function(name) { pdi(name, 1, 1, 1, NaN, Math[name]); });
pdi('trunc', 1, 1, 1, null, Math.floor);
pdi('isNum', 1, 1, 1, null, function(value) { return !(value instanceof JavaDate) && !isNaN(value); });
function languageOf(code) {
  if (code === undefined) return 'run';
  return String(code).length === 2 ? String(code).toLowerCase()
                                   : fail("the locale '" + code + "' does not have two letters");
}
function numberFormat(mask, language) {
  return new DecimalFormat(mask, new DecimalFormatSymbols(languageOf(language)));
}
pdi('num2str', 1, 3, 3, null, function(number, mask, language) {
  if (isNaN(number)) fail("'" + number + "' is not a number");
  if (language !== undefined && String(language).length !== 2) return '';
  return applyMask(native.formatNumber, +number, numberFormat(mask, language));
});
pdi('str2num', 1, 3, 3, NaN, function(text, mask, language) {
  if (arguments.length === 2 && String(text) === 'null') return null;
  return applyMask(native.parseNumber, mask === undefined ? String(text).trimLeft() : text,
                   numberFormat(mask, language));
});

function dateMask(mask) { return mask === undefined ? inEnglish('M/d/yy h:mm a') : mask; }
function addToDate(date, unit, count) { return javaDate(native.dateAdd(timeOf(date), unit, count)); }
function civil(date, mask) { return +formatDate(date, mask, 'en'); }
pdi('date2str', 1, 4, 4, null,
    function(date, mask, language, zone) { return formatDate(date, dateMask(mask), languageOf(language), zone); });
pdi('str2date', 1, 4, 4, null,
    function(text, mask, language,
             zone) { return javaDate(native.parseDate(text, dateMask(mask), languageOf(language), zone || '')); });
pdi('isDate', 1, 1, 1, null, function(value) { return value instanceof Date; });
pdi('dateAdd', 3, 3, 3, null, addToDate);
pdi('dateDiff', 3, 3, 3, NaN, function(from, to, unit) { return native.dateDiff(timeOf(from), timeOf(to), unit); });
pdi('truncDate', 2, 2, 1, null, function(date, level) {
  return javaDate(required(native.truncDate(timeOf(date), level), 'the level of truncDate must be 0 to 5'));
});
pdi('getNextWorkingDay', 1, 1, 1, null, function(date) { return addToDate(date, 'wd', 1); });
pdi('isWorkingDay', 1, 1, 1, null,
    function(date) { return date instanceof Date ? native.isWorkingDay(timeOf(date)) : null; });
pdi('getDayNumber', 2, 2, 1, NaN,
    function(date, within) { return date instanceof Date ? native.getDayNumber(timeOf(date), within) : null; });
pdi('year', 1, 1, 1, NaN, function(date) { return civil(date, 'yyyy'); });
pdi('month', 1, 1, 1, NaN, function(date) { return civil(date, 'M') - 1; });
pdi('quarter', 1, 1, 1, NaN, function(date) { return Math.ceil(civil(date, 'M') / 3); });
pdi('week', 1, 1, 1, NaN, function(date) { return native.week(timeOf(date)); });
pdi('getFiscalDate', 2, 2, 2, null, function(date, firstDay) {
  var year = civil(date, 'yyyy'), start = native.parseDate(String(firstDay) + year, 'dd.MM.yyyy', 'en', '');
  return addToDate(new Date(year + 1, 0, 1), 'd', (timeOf(date) - start) / 86400000);
});

function getVariable(name, fallback) {
  var value = name in assignedVariables ? assignedVariables[name] : native.variable(name);
  return value === null ? fallback : value;
}
pdi('getVariable', 2, 2, 0, null, function(name, fallback) { return getVariable(name, String(fallback)); });
pdi('getEnvironmentVar', 1, 1, 0, null, function(name) { return getVariable(name, ''); });
pdi('setVariable', 3, 3, 0, null, function(name, value, scope) {
  if (!/^[srpg]$/.test(scope)) fail("the scope of setVariable must be 's', 'r', 'p' or 'g'");
  native.setInJobs(name, assignedVariables[name] = String(value), scope);
});

function log(level, message) {
  var name = {e: 'Error', m: 'Minimal', b: 'Basic', l: 'Detailed', d: 'Debug', r: 'Rowlevel'}[level];
  if (name) native.log(name, String(message));
}
pdi('writeToLog', 1, 2, 2, undefined, function(level, message) {
  if (arguments.length === 2) log(String(level).toLowerCase(), message);
  else log('d', level);
});
function printed(values) { return Array.prototype.map.call(values, String).join(''); }
pdi('print', 0, ANY, 0, null, function() { native.print(printed(arguments)); });
pdi('println', 0, ANY, 0, null, function() { native.print(printed(arguments) + '\n'); });
pdi('Alert', 0, ANY, 0, null, function() { return ''; });

// Gives the body the file's [is a folder, size, time of the last change] and its absolute path.
function fileFunction(name, count, body) {
  pdi(name, count, count, 0, null, function(file, mask) {
    if (file == null) fail(name + ' needs the name of a file');
    return body(native.describeFile(file), native.absolutePath(file), mask);
  });
}
each('fileExists isFile', function(name) { fileFunction(name, 1, function(facts) { return !!facts && !facts[0]; }); });
fileFunction('isFolder', 1, function(facts) { return !!facts && !!facts[0]; });
fileFunction('getFileSize', 1, function(facts) { return facts && !facts[0] ? facts[1] : 0; });
fileFunction('getShortFilename', 1, function(facts, path) { return facts && path.replace(/.*\//, ''); });
fileFunction('getFileExtension', 1,
             function(facts, path) { return facts && (/[^\/]\.([^.\/]*)$/.exec(path) || [0, ''])[1]; });
fileFunction('getParentFoldername', 1,
             function(facts, path) { return facts && native.fileUrl(path.replace(/\/[^\/]*$/, '') || '/'); });
fileFunction('getLastModifiedTime', 2,
             function(facts, path, mask) { return facts && formatDate(javaDate(facts[2]), mask); });
function fileContent(file, charset) { return native.decode(native.readFile(file), charset || 'UTF-8'); }
pdi('loadFileContent', 1, 2, 1, null, fileContent);

// As in PDI, these pass over a source that is missing or is a folder.
each('copy move', function(verb) {
  pdi(verb + 'File', 3, 3, 0, null, function(source, target, overwrites) {
    if (source == null || target == null) fail(verb + 'File needs the names of two files');
    var facts = native.describeFile(source);
    if (facts && !facts[0] && (overwrites || !native.describeFile(target))) native.processFile(source, target, verb);
  });
});
fileFunction('deleteFile', 1, function(facts, path) {
  if (facts && !facts[0]) native.processFile(path, '', 'delete');
});
fileFunction('createFolder', 1, function(facts, path) {
  if (!facts) native.createFolders(path);
});
fileFunction('touch', 1, function(facts, path) { native.appendFile(path, native.encode('', 'UTF-8')); });
fileFunction('appendToFile', 2, function(facts, path, text) {
  if (text == null) fail('appendToFile needs a text');
  var beyond = /[^\x00-\xff]+/.exec(text);
  if (beyond) fail("appendToFile writes ISO-8859-1, which lacks '" + beyond[0] + "'");
  native.appendFile(path, native.encode(String(text), 'ISO-8859-1'));
});
)js"
