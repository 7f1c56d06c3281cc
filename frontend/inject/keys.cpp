#include "frontend/inject/keys.h"

#include "runtime/base/strings.h"

#include <algorithm>

namespace ktrc::frontend {

using enum KeyGroup::Shape;
using enum StepKeys::Style;

static constexpr KeyGroup single(std::string_view keys) { return {Single, "", keys}; }
static constexpr KeyGroup fields(std::string_view keys) { return {Lines, "fields/field", keys}; }

static constexpr KeyGroup fileList{
    Columns, "file",
    "FILENAME=name FILEMASK=filemask EXCLUDE_FILEMASK=exclude_filemask FILE_REQUIRED=file_required "
    "INCLUDE_SUBFOLDERS=include_subfolders"},
    fileFacts = single("FILE_SHORT_FILE_FIELDNAME=shortFileFieldName FILE_EXTENSION_FIELDNAME=extensionFieldName "
                       "FILE_PATH_FIELDNAME=pathFieldName FILE_SIZE_FIELDNAME=sizeFieldName "
                       "FILE_HIDDEN_FIELDNAME=hiddenFieldName FILE_URI_FIELDNAME=uriNameFieldName "
                       "FILE_LAST_MODIFICATION_FIELDNAME=lastModificationTimeFieldName "
                       "FILE_ROOT_URI_FIELDNAME=rootUriNameFieldName"),
    inputFields = fields(
        "FIELD_NAME=name FIELD_TYPE=type FIELD_FORMAT=format FIELD_LENGTH=length:int FIELD_PRECISION=precision:int "
        "FIELD_CURRENCY=currency FIELD_DECIMAL=decimal FIELD_GROUP=group FIELD_TRIM_TYPE=trim_type FIELD_PATH=path "
        "FIELD_POSITION=position:int FIELD_REPEAT=repeat:flag~N FIELD_NULL_STRING=nullif FIELD_IF_NULL=ifnull "
        "FIELD_IGNORE=ignore:flag"),
    lookupKeys{Lines, "lookup/key", "KEY_LOOKUP=field KEY_STREAM=name KEY_CONDITION=condition KEY_STREAM2=name2"},
    lookupTable = single("CONNECTIONNAME=connection SCHEMA_NAME=lookup/schema TABLE_NAME=lookup/table "
                         "COMMIT_SIZE=commit");

static const StepKeys steps[] = {
    // Input
    {"CsvInput",
     Older,
     {single("FILENAME=filename FILENAME_FIELD=filename_field INCLUDE_FILENAME=include_filename:flag "
             "ROW_NUM_FIELD=rownum_field HEADER_PRESENT=header:flag DELIMITER=separator ENCLOSURE=enclosure "
             "BUFFERSIZE=buffer_size LAZY_CONVERSION=lazy_conversion:flag PARALLEL=parallel:flag FORMAT=format "
             "NEWLINE_POSSIBLE=newline_possible:flag ADD_FILENAME_RESULT=add_filename_result:flag ENCODING=encoding"),
      fields("FIELD_NAME=name FIELD_TYPE=type FIELD_FORMAT=format FIELD_LENGTH=length:int "
             "FIELD_PRECISION=precision:int FIELD_CURRENCY=currency FIELD_DECIMAL=decimal FIELD_GROUP=group "
             "FIELD_TRIM_TYPE=trim_type")}},
    {"FixedInput",
     Older,
     {single("FILENAME=filename HEADER_PRESENT=header:y LINE_WIDTH=line_width BUFFER_SIZE=buffer_size "
             "LAZY_CONVERSION_ACTIVE=lazy_conversion:y LINE_FEED_PRESENT=line_feed:y RUNNING_IN_PARALLEL=parallel:y "
             "FILE_TYPE_CODE=file_type ADD_TO_RESULT=add_to_result_filenames:y"),
      fields("NAME=name TYPE=type WIDTH=width LENGTH=length PRECISION=precision CURRENCY=currency GROUP=group "
             "DECIMAL=decimal FORMAT=format TRIM_TYPE=trim_type")}},
    {"TextFileInput",
     Newer,
     {fileList,
      fileFacts,
      inputFields,
      single("FILE_TYPE=file/type COMPRESSION_TYPE=file/compression SEPARATOR=separator ENCLOSURE=enclosure "
             "BREAK_IN_ENCLOSURE=enclosure_breaks:flag ESCAPE_CHAR=escapechar HEADER_PRESENT=header:flag "
             "NR_HEADER_LINES=nr_headerlines:int HAS_FOOTER=footer:flag NR_FOOTER_LINES=nr_footerlines:int "
             "HAS_WRAPPED_LINES=line_wrapped:flag NR_WRAPS=nr_wraps:int HAS_PAGED_LAYOUT=layout_paged:flag "
             "NR_LINES_PER_PAGE=nr_lines_per_page:int NR_DOC_HEADER_LINES=nr_lines_doc_header:int "
             "NO_EMPTY_LINES=noempty:flag INCLUDE_FILENAME=include:flag FILENAME_FIELD=include_field "
             "INCLUDE_ROW_NUMBER=rownum:flag ROW_NUMBER_FIELD=rownum_field ROW_NUMBER_BY_FILE=rownumByFile:flag "
             "FILE_FORMAT=format ENCODING=encoding ROW_LIMIT=limit:int DATE_FORMAT_LENIENT=date_format_lenient:flag "
             "DATE_FORMAT_LOCALE=date_format_locale LENGTH=length ACCEPT_FILE_NAMES=accept_filenames:flag "
             "ACCEPT_FILE_STEP=accept_stepname PASS_THROUGH_FIELDS=passing_through_fields:flag "
             "ACCEPT_FILE_FIELD=accept_field ADD_FILES_TO_RESULT=add_to_result_filenames:flag "
             "IGNORE_ERRORS=error_ignored:flag ERROR_COUNT_FIELD=error_count_field ERROR_TEXT_FIELD=error_text_field "
             "ERROR_FIELDS_FIELD=error_fields_field ERROR_LINES_SKIPPED=error_line_skipped:flag "
             "FILE_ERROR_FIELD=file_error_field FILE_ERROR_MESSAGE_FIELD=file_error_message_field "
             "SKIP_BAD_FILES=skip_bad_files:flag WARNING_FILES_TARGET_DIR=bad_line_files_destination_directory "
             "WARNING_FILES_EXTENTION=bad_line_files_extension ERROR_FILES_EXTENTION=error_line_files_extension "
             "ERROR_FILES_TARGET_DIR=error_line_files_destination_directory "
             "LINE_NR_FILES_TARGET_DIR=line_number_files_destination_directory "
             "LINE_NR_FILES_EXTENTION=line_number_files_extension"),
      {Lines, "filters/filter",
       "FILTER_STRING=filter_string FILTER_POSITION=filter_position:int~0 FILTER_LAST_LINE=filter_is_last_line:flag "
       "FILTER_POSITIVE=filter_is_positive:flag"}}},
    {"JsonInput",
     Newer,
     {fileList, fileFacts, inputFields,
      single("FILE_NAME_OUTPUT=include:flag FILE_NAME_FIELDNAME=include_field ROW_NUMBER_OUTPUT=rownum:flag "
             "ROW_NUMBER_FIELDNAME=rownum_field ROW_LIMIT=limit:int SOURCE_FIELD_NAME=valueField "
             "SOURCE_IN_FIELD=IsInFields:flag SOURCE_FIELD_IS_FILENAME=IsAFile:flag ADD_RESULT_FILE=addresultfile:flag "
             "IGNORE_EMPTY_FILE=IsIgnoreEmptyFile:flag DO_NOT_FAIL_IF_NO_FILE=doNotFailIfNoFile:flag "
             "IGNORE_MISSING_PATH=ignoreMissingPath:flag READ_SOURCE_AS_URL=readurl:flag "
             "REMOVE_SOURCE_FIELDS=removeSourceField:flag")}},
    {"ExcelInput",
     Newer,
     {fileList,
      single("SPREADSHEET_TYPE=spreadsheet_type"),
      {Lines, "sheets/sheet", "SHEET_NAME=name SHEET_START_ROW=startrow:int SHEET_START_COL=startcol:int"},
      fields("NAME=name TYPE=type LENGTH=length:int PRECISION=precision:int FORMAT=format CURRENCY=currency "
             "DECIMAL=decimal GROUP=group REPEAT=repeat:flag TRIM_TYPE=trim_type")}},
    {"getXMLData",
     Older,
     {single("INCLUDE_ROWNUMBER=rownum:y ROWNUMBER_FIELD=rownum_field ROWLIMIT=limit LOOP_XPATH=loopxpath "
             "ENCODING=encoding XML_FIELD=XmlField IN_FIELD=IsInFields:y IN_FILE=IsAFile:y VALIDATE=validating:y "
             "ADD_RESULT_FILE=addresultfile:y NAMESPACE_AWARE=namespaceaware:y USE_TOKENS=usetoken:y "
             "IGNORE_EMPTY_FILES=IsIgnoreEmptyFile:y IGNORE_MISSING_FILES=doNotFailIfNoFile:y READ_URL=readurl:y "
             "IGNORE_COMMENTS=ignorecomments:y PRUNE_PATH=prunePath SHORT_FILE_FIELDNAME=shortFileFieldName "
             "FILE_PATH_FIELDNAME=include_field FILE_HIDDEN_FIELDNAME=hiddenFieldName "
             "FILE_MODIFICATION_FIELDNAME=lastModificationTimeFieldName FILE_URI_NAME_FIELDNAME=uriNameFieldName "
             "FILE_ROOT_URI_FIELDNAME=rootUriNameFieldName FILE_EXTENSION_FIELDNAME=extensionFieldName "
             "FILE_SIZE_FIELDNAME=sizeFieldName"),
      {Columns, "file",
       "FILE_PATH=name FILE_INCLUDE_MASK=filemask FILE_EXCLUDE_MASK=exclude_filemask FILE_REQUIRED=file_required "
       "FILE_INCLUDE_SUBFOLDERS=include_subfolders"},
      fields("INPUTFIELD_NAME=name INPUTFIELD_XPATH=xpath INPUTFIELD_TYPE=type INPUTFIELD_ELEMENT_TYPE=element_type "
             "INPUTFIELD_RESULT_TYPE=result_type INPUTFIELD_LENGTH=length INPUTFIELD_PRECISION=precision "
             "INPUTFIELD_FORMAT=format INPUTFIELD_TRIM_TYPE=trim_type INPUTFIELD_CURRENCY=currency "
             "INPUTFIELD_GROUPING=group INPUTFIELD_DECIMAL=decimal INPUTFIELD_REPEAT=repeat:y~N")}},
    {"DataGrid",
     Older,
     {fields("NAME=name TYPE=type LENGTH=length PRECISION=precision CURRENCY=currency GROUP=group DECIMAL=decimal "
             "FORMAT=format EMPTY_STRING=set_empty_string:flag"),
      {Cells, "data/line", "DATA_VALUE=item"}}},
    {"GetVariable",
     Newer,
     {fields("FIELDNAME=name VARIABLE=variable FIELDTYPE=type:type FIELDFORMAT=format FIELDLENGTH=length:int "
             "FIELDPRECISION=precision:int CURRENCY=currency DECIMAL=decimal GROUP=group TRIMTYPE=trim_type:trim")}},
    {"SystemInfo", Newer, {fields("FIELD_NAME=name FIELD_TYPE=type")}},

    // Output
    {"TextFileOutput TextFileOutputLegacy",
     Newer,
     {single("FILENAME=file/name EXTENSION=file/extention RUN_AS_COMMAND=file/is_command:flag APPEND=file/append:flag "
             "PASS_TO_SERVLET=file/servlet_output:flag CREATE_PARENT_FOLDER=create_parent_folder:flag "
             "SEPARATOR=separator ENCLOSURE=enclosure FORCE_ENCLOSURE=enclosure_forced:flag HEADER=header:flag "
             "DISABLE_ENCLOSURE_FIX=enclosure_fix_disabled:flag FOOTER=footer:flag SPLIT_EVERY=file/splitevery "
             "RIGHT_PAD_FIELDS=file/pad:flag FAST_DATA_DUMP=file/fast_dump:flag ENCODING=encoding FORMAT=format "
             "ADD_ENDING_LINE=endedLine FILENAME_IN_FIELD=fileNameInField:flag FILENAME_FIELD=fileNameField "
             "ADD_TO_RESULT=file/add_to_result_filenames:flag COMPRESSION=compression "
             "DO_NOT_CREATE_FILE_AT_STARTUP=file/do_not_open_new_file_init:flag INC_STEPNR_IN_FILENAME=file/split:flag "
             "INC_PARTNR_IN_FILENAME=file/haspartno:flag INC_DATE_IN_FILENAME=file/add_date:flag "
             "INC_TIME_IN_FILENAME=file/add_time:flag SPECIFY_DATE_FORMAT=file/SpecifyFormat:flag "
             "DATE_FORMAT=file/date_time_format"),
      fields("OUTPUT_FIELDNAME=name OUTPUT_TYPE=type OUTPUT_FORMAT=format OUTPUT_LENGTH=length:int "
             "OUTPUT_PRECISION=precision:int OUTPUT_CURRENCY=currency OUTPUT_DECIMAL=decimal OUTPUT_GROUP=group "
             "OUTPUT_NULL=nullif OUTPUT_TRIM=trim_type")}},
    {"ConcatFields",
     Older,
     {single("TARGET_FIELDNAME=ConcatFields/targetFieldName TARGET_LENGTH=ConcatFields/targetFieldLength "
             "REMOVE_FIELDS=ConcatFields/removeSelectedFields:y SEPARATOR=separator ENCLOSURE=enclosure "
             "FORCE_ENCLOSURE=enclosure_forced:y DISABLE_ENCLOSURE_FIX=enclosure_fix_disabled:y HEADER=header:y "
             "FOOTER=footer:y ENCODING=encoding RIGHT_PAD_FIELDS=file/pad:y FAST_DATA_DUMP=file/fast_dump:y "
             "SPLIT_EVERY=file/splitevery ADD_ENDING_LINE=endedLine"),
      fields("CONCAT_FIELDNAME=name CONCAT_TYPE=type CONCAT_LENGTH=length CONCAT_FORMAT=format "
             "CONCAT_PRECISION=precision CONCAT_CURRENCY=currency CONCAT_DECIMAL=decimal CONCAT_GROUP=group "
             "CONCAT_TRIM=trim_type CONCAT_NULL=nullif")}},
    {"JsonOutput",
     Older,
     {single("OPERATION=operation_type:json_operation JSON_BLOC_NAME=jsonBloc NR_ROWS_IN_BLOC=nrRowsInBloc "
             "OUTPUT_VALUE=outputValue COMPATIBILITY_MODE=compatibility_mode:y FILE_NAME=file/name ENCODING=encoding "
             "APPEND=file/append:y CREATE_PARENT_FOLDER=file/create_parent_folder:y EXTENSION=file/extention "
             "DONT_CREATE_AT_START=file/DoNotOpenNewFileInit:y PASS_TO_SERVLET=file/servlet_output:y "
             "INC_DATE_IN_FILENAME=file/add_date:y INC_TIME_IN_FILENAME=file/add_time:y ADD_TO_RESULT=addtoresult:y"),
      fields("JSON_FIELDNAME=name JSON_ELEMENTNAME=element")}},
    {"XMLOutput",
     Newer,
     {single("FILENAME=file/name EXTENSION=file/extention PASS_TO_SERVLET=file/servlet_output:flag "
             "SPLIT_EVERY=file/splitevery:int INC_STEPNR_IN_FILENAME=file/split:flag ZIPPED=file/zipped:flag "
             "INC_DATE_IN_FILENAME=file/add_date:flag INC_TIME_IN_FILENAME=file/add_time:flag ENCODING=encoding "
             "NAMESPACE=name_space MAIN_ELEMENT=xml_main_element REPEAT_ELEMENT=xml_repeat_element "
             "ADD_TO_RESULT=file/add_to_result_filenames:flag OMIT_NULL_VALUES=file/omit_null_values:flag "
             "DO_NOT_CREATE_FILE_AT_STARTUP=file/do_not_open_newfile_init:flag SPEFICY_FORMAT=file/SpecifyFormat:flag "
             "DATE_FORMAT=file/date_time_format"),
      fields("OUTPUT_FIELDNAME=name OUTPUT_ELEMENTNAME=element OUTPUT_TYPE=type OUTPUT_FORMAT=format "
             "OUTPUT_LENGTH=length:int OUTPUT_PRECISION=precision:int OUTPUT_CURRENCY=currency OUTPUT_DECIMAL=decimal "
             "OUTPUT_GROUP=group OUTPUT_NULL=nullif OUTPUT_CONTENT_TYPE=content_type")}},
    {"AddXML",
     Newer,
     {single("OMIT_XML_HEADER=file/omitXMLheader:flag OMIT_NULL_VALUES=file/omitNullValues:flag ENCODING=encoding "
             "VALUE_NAME=valueName ROOT_NODE=xml_repeat_element"),
      fields("OUTPUT_FIELD_NAME=name OUTPUT_ELEMENT_NAME=element OUTPUT_TYPE=type OUTPUT_FORMAT=format "
             "OUTPUT_LENGTH=length:int OUTPUT_PRECISION=precision:int OUTPUT_CURRENCY_SYMBOL=currency "
             "OUTPUT_DECIMAL_SYMBOL=decimal OUTPUT_GROUPING_SYMBOL=group OUTPUT_ATTRIBUTE=attribute:flag "
             "OUTPUT_ATTRIBUTE_PARENT_NAME=attributeParentName OUTPUT_NULL_STRING=nullif")}},
    {"XMLJoin",
     Newer,
     {single("COMPLEX_JOIN=complexJoin:flag TARGET_XML_STEP=targetXMLstep TARGET_XML_FIELD=targetXMLfield "
             "SOURCE_XML_STEP=sourceXMLstep SOURCE_XML_FIELD=sourceXMLfield VALUE_XML_FIELD=valueXMLField "
             "TARGET_XPATH=targetXPath JOIN_COMPARE_FIELD=joinCompareField ENCODING=encoding "
             "OMIT_XML_HEADER=omitXMLHeader:flag OMIT_NULL_VALUES=omitNullValues:flag")}},
    {"ExcelOutput",
     Newer,
     {single("FILENAME=file/name EXTENSION=file/extention PASSWORD=file/password HEADER_ENABLED=header:flag "
             "FOOTER_ENABLED=footer:flag SPLIT_EVERY=file/splitevery:int STEP_NR_IN_FILENAME=file/split:flag "
             "DATE_IN_FILENAME=file/add_date:flag TIME_IN_FILENAME=file/add_time:flag PROTECT=file/protect_sheet:flag "
             "FILENAME_TO_RESULT=add_to_result_filenames:flag TEMPLATE=template/enabled:flag ENCODING=encoding "
             "TEMPLATE_FILENAME=template/filename TEMPLATE_APPEND=template/append:flag SHEET_NAME=file/sheetname "
             "USE_TEMPFILES=file/usetempfiles:flag TEMPDIR=file/tempdirectory APPEND=append:flag "
             "DONT_OPEN_NEW_FILE=file/do_not_open_newfile_init:flag DATE_FORMAT=file/date_time_format "
             "CREATE_PARENT_FOLDER=file/create_parent_folder:flag DATE_FORMAT_SPECIFIED=file/SpecifyFormat:flag "
             "AUTOSIZE_COLUMNS=file/autosizecolums:flag NULL_AS_BLANK=file/nullisblank:flag "
             "HEADER_FONT_NAME=custom/header_font_name HEADER_FONT_SIZE=custom/header_font_size "
             "HEADER_FONT_BOLD=custom/header_font_bold:flag HEADER_FONT_ITALIC=custom/header_font_italic:flag "
             "HEADER_FONT_UNDERLINE=custom/header_font_underline HEADER_ROW_HEIGHT=custom/header_row_height "
             "HEADER_FONT_ORIENTATION=custom/header_font_orientation HEADER_ALIGNMENT=custom/header_alignment "
             "HEADER_FONT_COLOR=custom/header_font_color:colour HEADER_IMAGE=custom/header_image "
             "HEADER_BACKGROUND_COLOR=custom/header_background_color:colour ROW_FONT_NAME=custom/row_font_name "
             "ROW_FONT_SIZE=custom/row_font_size ROW_FONT_COLOR=custom/row_font_color:colour "
             "ROW_BACKGROUND_COLOR=custom/row_background_color:colour"),
      fields("NAME=name TYPE=type FORMAT=format")}},
    {"TypeExitExcelWriterStep",
     Newer,
     {single("FILENAME=file/name EXTENSION=file/extention STREAM_XSLX_DATA=file/stream_data:flag "
             "SPLIT_EVERY_DATA_ROWS=file/splitevery:int INCLUDE_STEPNR_IN_FILENAME=file/split:flag "
             "INCLUDE_DATE_IN_FILENAME=file/add_date:flag INCLUDE_TIME_IN_FILENAME=file/add_time:flag "
             "SPECIFY_DATE_TIME_FORMAT=file/SpecifyFormat:flag DATE_TIME_FORMAT=file/date_time_format "
             "IF_OUTPUT_FILE_EXISTS=file/if_file_exists WAIT_FOR_FIRST_ROW=file/do_not_open_newfile_init:flag "
             "ADD_FILENAMES_TO_RESULT=add_to_result_filenames:flag SHEET_NAME=file/sheetname PASSWORD=file/password "
             "MAKE_SHEET_ACTIVE=makeSheetActive:flag IF_SHEET_EXISTS_IN_OUTPUT=file/if_sheet_exists "
             "PROTECT_SHEET=file/protect_sheet:flag PROTECTED_BY_USER=file/protected_by "
             "USE_TEMPLATE_FOR_NEW_FILES=template/enabled:flag TEMPLATE_FILE=template/filename "
             "USE_TEMPLATE_FOR_NEW_SHEETS=template/sheet_enabled:flag TEMPLATE_SHEET=template/sheetname "
             "HIDE_TEMPLATE_SHEET=template/hidden:flag START_WRITING_AT_CELL=startingCell WRITE_HEADER=header:flag "
             "WHEN_WRITING_ROWS=rowWritingMethod WRITE_FOOTER=footer:flag AUTO_SIZE_COLUMNS=file/autosizecolums:flag "
             "FORCE_FORMULA_RECALC=forceFormulaRecalculation:flag START_WRITING_AT_SHEET_END=appendLines:flag "
             "LEAVE_STYLES_UNCHANGED=leaveExistingStylesUnchanged:flag OFFSET_BY_ROWS=appendOffset:int "
             "BEGIN_BY_WRITING_EMPTY_LINES=appendEmpty:int OMIT_HEADER=appendOmitHeader:flag"),
      fields("NAME=name TYPE=type:type FORMAT=format STYLE_FROM_CELL=styleCell TITLE=title CELL_COMMENT=commentField "
             "HEADERFOOTER_STYLE_FROM_CELL=titleStyleCell CONTAINS_FORMULA=formula:flag HYPERLINK=hyperlinkField "
             "CELL_COMMENT_AUTHOR=commentAuthorField")}},

    // Databases
    {"TableInput",
     Newer,
     {single("CONNECTIONNAME=connection SQL=sql LIMIT=limit EXECUTE_FOR_EACH_ROW=execute_each_row:flag "
             "REPLACE_VARIABLES=variables_active:flag LAZY_CONVERSION=lazy_conversion_active:flag "
             "CACHED_ROW_META=cached_row_meta_active:flag")}},
    {"TableOutput",
     Newer,
     {single("CONNECTIONNAME=connection TARGET_SCHEMA=schema TARGET_TABLE=table COMMIT_SIZE=commit "
             "TRUNCATE_TABLE=truncate:y SPECIFY_DATABASE_FIELDS=specify_fields:y IGNORE_INSERT_ERRORS=ignore_errors:y "
             "USE_BATCH_UPDATE=use_batch:y PARTITION_OVER_TABLES=partitioning_enabled:y "
             "PARTITIONING_FIELD=partitioning_field PARTITION_DATA_PER=partitioning_daily:day "
             "PARTITION_DATA_PER=partitioning_monthly:month TABLE_NAME_DEFINED_IN_FIELD=tablename_in_field:y "
             "TABLE_NAME_FIELD=tablename_field RETURN_AUTO_GENERATED_KEY=return_keys:y "
             "AUTO_GENERATED_KEY_FIELD=return_field"),
      fields("DATABASE_FIELD_NAME=column_name DATABASE_STREAM_NAME=stream_name DATABASE_FIELDNAME=column_name "
             "STREAM_FIELDNAME=stream_name")}},
    {"InsertUpdate",
     Newer,
     {lookupTable,
      lookupKeys,
      single("DO_NOT=update_bypassed:flag"),
      {Lines, "lookup/value", "UPDATE_LOOKUP=name UPDATE_STREAM=rename UPDATE_FLAG=update:flag"}}},
    {"Update",
     Newer,
     {lookupTable,
      lookupKeys,
      single("IGNORE_LOOKUP_FAILURE=error_ignored:flag FLAG_FIELD=ignore_flag_field SKIP_LOOKUP=skip_lookup:flag "
             "BATCH_UPDATE=use_batch:flag"),
      {Lines, "lookup/value", "UPDATE_LOOKUP=name UPDATE_STREAM=rename"}}},
    {"Delete",
     Newer,
     {single("CONNECTIONNAME=connection TARGET_SCHEMA=lookup/schema TARGET_TABLE=lookup/table COMMIT_SIZE=commit"),
      {Lines, "lookup/key",
       "TABLE_NAME_FIELD=field STREAM_FIELDNAME_1=name COMPARATOR=condition STREAM_FIELDNAME_2=name2"}}},
    {"SynchronizeAfterMerge",
     Newer,
     {single("CONNECTION_NAME=connection SHEMA_NAME=lookup/schema TABLE_NAME=lookup/table COMMIT_SIZE=commit "
             "TABLE_NAME_IN_FIELD=tablename_in_field:flag TABLE_NAME_FIELD=tablename_field ORDER_INSERT=order_insert "
             "OPERATION_ORDER_FIELD=operation_order_field USE_BATCH_UPDATE=use_batch:flag ORDER_UPDATE=order_update "
             "PERFORM_LOOKUP=perform_lookup:flag ORDER_DELETE=order_delete"),
      {Lines, "lookup/key", "TABLE_FIELD=field STREAM_FIELD1=name COMPARATOR=condition STREAM_FIELD2=name2"},
      {Lines, "lookup/value", "UPDATE_TABLE_FIELD=name STREAM_FIELD=rename UPDATE=update:flag"}}},
    {"DimensionLookup",
     Newer,
     {single("CONNECTION_NAME=connection TARGET_SCHEMA=schema TARGET_TABLE=table UPDATE_DIMENSION=update:flag "
             "STREAM_DATE_FIELD=fields/date/name DATE_RANGE_START_FIELD=fields/date/from COMMIT_SIZE=commit:int "
             "DATE_RANGE_END_FIELD=fields/date/to TECHNICAL_KEY_FIELD=fields/return/name MIN_YEAR=min_year:int "
             "TECHNICAL_KEY_NEW_NAME=fields/return/rename VERSION_FIELD=fields/return/version MAX_YEAR=max_year:int "
             "TECHNICAL_KEY_CREATION=fields/return/creation_method TECHNICAL_KEY_SEQUENCE=sequence "
             "CACHE_SIZE=cache_size:int USE_ALTERNATIVE_START_DATE=use_start_date_alternative:flag "
             "ALTERNATIVE_START_OPTION=start_date_alternative ALTERNATIVE_START_COLUMN=start_date_field_name "
             "PRELOAD_CACHE=preload_cache:flag"),
      {Lines, "fields/key", "KEY_STREAM_FIELDNAME=name KEY_DATABASE_FIELDNAME=lookup"},
      fields("DATABASE_FIELDNAME=lookup STREAM_FIELDNAME=name UPDATE_TYPE=update@update "
             "TYPE_OF_RETURN_FIELD=update@!update")}},
    {"CombinationLookup",
     Newer,
     {single("CONNECTIONNAME=connection SCHEMA_NAME=schema TABLE_NAME=table REPLACE_FIELDS=replace:flag "
             "USE_HASH=crc:flag HASH_FIELD=crcfield TECHNICAL_KEY_FIELD=fields/return/name SEQUENCE_FROM=sequence "
             "COMMIT_SIZE=commit:int PRELOAD_CACHE=preloadCache:flag CACHE_SIZE=cache_size:int "
             "AUTO_INC=fields/return/use_autoinc:flag TECHNICAL_KEY_CREATION=fields/return/creation_method "
             "LAST_UPDATE_FIELD=last_update_field"),
      {Lines, "fields/key", "KEY_FIELDS=name KEY_LOOKUP=lookup"}}},
    {"ExecSQL",
     Newer,
     {single("CONNECTIONNAME=connection SQL=sql EXECUTE_FOR_EACH_ROW=execute_each_row:flag READ_STATS_FIELD=read_field "
             "UPDATE_STATS_FIELD=update_field INSERT_STATS_FIELD=insert_field DELETE_STATS_FIELD=delete_field "
             "EXECUTE_AS_SINGLE_STATEMENT=single_statement:flag REPLACE_VARIABLES=replace_variables:flag "
             "QUOTE_STRINGS=quoteString:flag BIND_PARAMETERS=set_params:flag"),
      {Lines, "arguments/argument", "PARAMETER_NAME=name"}}},
    {"ExecSQLRow",
     Newer,
     {single("CONNECTION_NAME=connection SQL_FIELD_NAME=sql_field UPDATE_STATS=update_field INSERT_STATS=insert_field "
             "DELETE_STATS=delete_field READ_STATS=read_field COMMIT_SIZE=commit:int "
             "READ_SQL_FROM_FILE=sqlFromfile:flag SEND_SINGLE_STATEMENT=sendOneStatement:flag")}},
    {"GetTableNames",
     Newer,
     {single("CONNECTIONNAME=connection SCHEMANAME=schemaname TABLENAMEFIELDNAME=tablenamefieldname "
             "SQLCREATIONFIELDNAME=sqlcreationfieldname OBJECTTYPEFIELDNAME=objecttypefieldname "
             "ISSYSTEMOBJECTFIELDNAME=issystemobjectfieldname INCLUDECATALOG=includeCatalog:flag "
             "INCLUDESCHEMA=includeSchema:flag INCLUDETABLE=includeTable:flag INCLUDEVIEW=includeView:flag "
             "INCLUDEPROCEDURE=includeProcedure:flag INCLUDESYNONYM=includeSynonym:flag "
             "ADDSCHEMAINOUTPUT=addSchemaInOutput:flag DYNAMICSCHEMA=dynamicSchema:flag "
             "SCHEMANAMEFIELD=schemaNameField SCHENAMENAMEFIELD=schemaNameField")}},
    {"MySQLBulkLoader",
     Newer,
     {single("SCHEMA_NAME=schema TABLE_NAME=table FIFO_FILE=fifo_file_name ENCODING=encoding DELIMITER=delimiter "
             "USE_REPLACE_CLAUSE=replace:flag USE_IGNORE_CLAUSE=ignore:flag LOCAL_FILE=local:flag ENCLOSURE=enclosure "
             "ESCAPE_CHAR=escape_char BULK_SIZE=bulk_size"),
      {Lines, "mapping", "FIELD_TABLE=stream_name FIELD_STREAM=field_name FIELD_FORMAT=field_format_ok"}}},

    // Values and strings
    {"SelectValues",
     Newer,
     {single("SELECT_UNSPECIFIED=fields/select_unspecified:flag"),
      fields("FIELD_NAME=name FIELD_RENAME=rename FIELD_LENGTH=length:int FIELD_PRECISION=precision:int"),
      {Lines, "fields/remove", "REMOVE_NAME=name"},
      {Lines, "fields/meta",
       "META_NAME=name META_RENAME=rename META_TYPE=type META_LENGTH=length:int META_PRECISION=precision:int "
       "META_CONVERSION_MASK=conversion_mask META_DATE_FORMAT_LENIENT=date_format_lenient:true "
       "META_DATE_FORMAT_LOCALE=date_format_locale META_DATE_FORMAT_TIMEZONE=date_format_timezone "
       "META_LENIENT_STRING_TO_NUMBER=lenient_string_to_number:true META_DECIMAL=decimal_symbol "
       "META_GROUPING=grouping_symbol META_CURRENCY=currency_symbol META_ENCODING=encoding "
       "META_STORAGE_TYPE=storage_type"}}},
    {"ValueMapper",
     Newer,
     {single("FIELDNAME=field_to_use TARGET_FIELDNAME=target_field NON_MATCH_DEFAULT=non_match_default"),
      fields("SOURCE=source_value TARGET=target_value")}},
    {"IfNull",
     Newer,
     {single("SELECT_FIELDS=selectFields:flag SELECT_VALUES_TYPE=selectValuesType:flag REPLACE_ALL_MASK=replaceAllMask "
             "REPLACE_ALL_BY_VALUE=replaceAllByValue SET_EMPTY_STRING_ALL=setEmptyStringAll:flag"),
      fields("FIELD_NAME=name REPLACE_VALUE=value REPLACE_MASK=mask SET_EMPTY_STRING=set_empty_string:flag"),
      {Lines, "valuetypes/valuetype",
       "TYPE_NAME=name TYPE_REPLACE_VALUE=value TYPE_REPLACE_MASK=mask "
       "SET_TYPE_EMPTY_STRING=set_type_empty_string:flag"}}},
    {"NullIf", Newer, {fields("FIELDNAME=name FIELDVALUE=value")}},
    {"SetValueConstant",
     Newer,
     {single("USE_VARIABLE=usevar:flag"),
      fields("FIELD_NAME=name REPLACE_VALUE=value REPLACE_MASK=mask EMPTY_STRING=set_empty_string:flag")}},
    {"SetValueField", Newer, {fields("FIELD_NAME=name REPLACE_BY_FIELD_VALUE=replaceby")}},
    {"StringOperations",
     Newer,
     {fields("FIELD_IN_STREAM=in_stream_name FIELD_OUT_STREAM=out_stream_name TRIM_TYPE=trim_type DIGITS=digits "
             "LOWER_UPPER=lower_upper INIT_CAP=init_cap ESCAPE=mask_xml PADDING_TYPE=padding_type "
             "PADDING_LENGTH=pad_len PADDING_CHAR=pad_char REMOVE_SPECIAL_CHARACTERS=remove_special_characters")}},
    {"ReplaceString",
     Newer,
     {fields("FIELD_IN_STREAM=in_stream_name FIELD_OUT_STREAM=out_stream_name USE_REGEX=use_regex:flag "
             "REPLACE_STRING=replace_string REPLACE_BY=replace_by_string EMPTY_STRING=set_empty_string:flag "
             "REPLACE_WITH_FIELD=replace_field_by_string REPLACE_WHOLE_WORD=whole_word:flag "
             "CASE_SENSITIVE=case_sensitive:flag IS_UNICODE=is_unicode:flag")}},
    {"StringCut",
     Newer,
     {fields("FIELD_IN_STREAM=in_stream_name FIELD_OUT_STREAM=out_stream_name CUT_FROM=cut_from CUT_TO=cut_to")}},
    {"FieldSplitter",
     Newer,
     {single("FIELD_TO_SPLIT=splitfield DELIMITER=delimiter ENCLOSURE=enclosure"),
      fields("NAME=name ID=id REMOVE_ID=idrem:flag DATA_TYPE=type FORMAT=format GROUPING=group DECIMAL=decimal "
             "CURRENCY=currency LENGTH=length:int PRECISION=precision:int NULL_IF=nullif DEFAULT=ifnull "
             "TRIM_TYPE=trimtype")}},
    {"SplitFieldToRows3",
     Newer,
     {single("FIELD_TO_SPLIT=splitfield DELIMITER=delimiter NEW_FIELD_NAME=newfield INCLUDE_ROWNUM=rownum:flag "
             "ROWNUM_FIELD_NAME=rownum_field RESET_ROWNUM=resetrownumber:flag "
             "DELIMITER_IS_REGEX=delimiter_is_regex:flag")}},
    {"CheckSum",
     Newer,
     {single("RESULT_FIELD=resultfieldName TYPE=checksumtype COMPATIBILITY_MODE=compatibilityMode:flag "
             "OLD_CHECKSUM_BEHAVIOR=oldChecksumBehaviour:flag FIELD_SEPARATOR_STRING=fieldSeparatorString "
             "RESULT_TYPE=resultType:checksum_result EVALUATION_METHOD=evaluationMethod:checksum_method"),
      fields("FIELD_NAME=name")}},
    {"Janino",
     Older,
     {{Lines, "formula",
       "NEW_FIELDNAME=field_name JAVA_EXPRESSION=formula_string VALUE_TYPE=value_type LENGTH=value_length "
       "PRECISION=value_precision REPLACE_VALUE=replace_field"}}},
    {"ScriptValueMod",
     Newer,
     {single("COMPATIBILITY_MODE=compatible:flag OPTIMIZATION_LEVEL=optimizationLevel"),
      {Lines, "jsScripts/jsScript", "SCRIPT=jsScript_script SCRIPT_NAME=jsScript_name =jsScript_type~0"},
      fields("FIELD_NAME=name FIELD_RENAME_TO=rename FIELD_TYPE=type FIELD_LENGTH=length:int "
             "FIELD_PRECISION=precision:int FIELD_REPLACE=replace:flag")}},

    // Groups and joins
    {"SortRows",
     Newer,
     {single("SORT_DIRECTORY=directory SORT_FILE_PREFIX=prefix SORT_SIZE_ROWS=sort_size "
             "FREE_MEMORY_TRESHOLD=free_memory ONLY_PASS_UNIQUE_ROWS=unique_rows:flag "
             "COMPRESS_TEMP_FILES=compress:flag"),
      // IGNORE_CASE means the opposite of its name in PDI too.
      fields("NAME=name SORT_ASCENDING=ascending:flag~N IGNORE_CASE=case_sensitive:flag~N PRESORTED=presorted:flag "
             "COLLATOR_ENABLED=collator_enabled:flag COLLATOR_STRENGTH=collator_strength:int")}},
    {"GroupBy",
     Older,
     {single("PASS_ALL_ROWS=all_rows:y TEMP_DIRECTORY=directory TEMP_FILE_PREFIX=prefix "
             "GROUP_LINE_NUMBER_ENABLED=add_linenr:y GROUP_LINE_NUMBER_FIELDNAME=linenr_fieldname "
             "ALLWAYS_PASS_A_ROW=give_back_row:y"),
      {Lines, "group/field", "GROUP_FIELDNAME=name"},
      fields("AGG_FIELDNAME=aggregate AGG_SUBJECT=subject AGG_TYPE=type:aggregate AGG_VALUE=valuefield")}},
    {"MemoryGroupBy",
     Newer,
     {single("ALWAYSGIVINGBACKONEROW=give_back_row:flag"),
      {Lines, "group/field", "GROUPFIELD=name"},
      fields("AGGREGATEFIELD=aggregate SUBJECTFIELD=subject AGGREGATETYPE=type:aggregate VALUEFIELD=valuefield")}},
    {"AnalyticQuery",
     Newer,
     {{Lines, "group/field", "GROUP_FIELDS=name"},
      fields("OUTPUT.AGGREGATE_FIELD=aggregate OUTPUT.SUBJECT_FIELD=subject OUTPUT.AGGREGATE_TYPE=type:lead~LEAD "
             "OUTPUT.VALUE_FIELD=valuefield:int~0")}},
    {"Normaliser", Newer, {fields("NAME=name VALUE=value NORMALISED=norm")}},
    {"Denormaliser",
     Older,
     {fields("NAME=field_name KEY_VALUE=key_value TARGET_NAME=target_name TARGET_TYPE=target_type "
             "TARGET_LENGTH=target_length TARGET_PRECISION=target_precision TARGET_FORMAT=target_format "
             "TARGET_CURRENCY=target_currency_symbol TARGET_GROUP=target_grouping_symbol "
             "TARGET_DECIMAL=target_decimal_symbol TARGET_AGGREGATION=target_aggregation_type:aggregate")}},
    {"StreamLookup",
     Newer,
     {single("PRESERVE_MEMORY=preserve_memory:flag SORTED_LIST=sorted_list:flag INTEGER_PAIR=integer_pair:flag"),
      {Lines, "lookup/key", "KEY_STREAM=name KEY_LOOKUP=field"},
      {Lines, "lookup/value",
       "RETRIEVE_VALUE=name RETRIEVE_VALUE_NAME=rename RETRIEVE_VALUE_DEFAULT=default "
       "RETRIEVE_DEFAULT_TYPE=type:type"}}},
    {"MergeJoin",
     Newer,
     {single("JOIN_TYPE=join_type"), {Columns, "keys_1", "KEY_FIELD1=key"}, {Columns, "keys_2", "KEY_FIELD2=key"}}},
    {"MultiwayMergeJoin",
     Newer,
     {single("JOIN_TYPE=join_type"),
      {Columns, "keys", "KEY_FIELDS=key"},
      {Numbered, "number_input", "INPUT_STEPS=step"}}},
    {"MergeRows",
     Newer,
     {single("FLAG_FIELD=flag_field"), {Columns, "keys", "KEY_FIELDS=key"}, {Columns, "values", "VALUE_FIELDS=value"}}},
    {"SortedMerge", Newer, {fields("FIELD_NAME=name ASCENDING=ascending:flag~N")}},
    {"JoinRows",
     Newer,
     {single("TEMP_DIR=directory TEMP_FILE_PREFIX=prefix MAX_CACHE_SIZE=cache_size:int MAIN_STEP=main "
             "CONDITION=compare/condition:xml")}},

    // Flow
    {"Append", Newer, {single("HEAD_STEP=head_name TAIL_STEP=tail_name")}},
    {"FilterRows",
     Newer,
     {single("SEND_TRUE_STEP=send_true_to SEND_FALSE_STEP=send_false_to CONDITION=compare/condition:xml")}},
    {"SwitchCase",
     Newer,
     {single("FIELD_NAME=fieldname VALUE_TYPE=case_value_type VALUE_FORMAT=case_value_format "
             "VALUE_DECIMAL=case_value_decimal VALUE_GROUP=case_value_group CONTAINS=use_contains:flag "
             "DEFAULT_TARGET_STEP_NAME=default_target_step"),
      {Lines, "cases/case",
       "SWITCH_CASE_TARGET.CASE_TARGET_STEP_NAME=target_step SWITCH_CASE_TARGET.CASE_VALUE=value"}}},
    {"MetaInject",
     Newer,
     {single("TRANS_NAME=trans_name FILE_NAME=filename DIRECTORY_PATH=directory_path SOURCE_STEP_NAME=source_step "
             "TRANS_SEPECIFICATION_METHOD=specification_method:location TARGET_FILE=target_file "
             "NO_EXECUTION=no_execution:flag STREAMING_SOURCE_STEP=stream_source_step "
             "STREAMING_TARGET_STEP=stream_target_step"),
      {Lines, "source_output_fields/source_output_field",
       "SOURCE_OUTPUT_NAME=source_output_field_name SOURCE_OUTPUT_TYPE=source_output_field_type "
       "SOURCE_OUTPUT_LENGTH=source_output_field_length:int SOURCE_OUTPUT_PRECISION=source_output_field_precision:int"},
      {Replacing, "mappings/mapping",
       "MAPPING_TARGET_STEP=target_step_name MAPPING_TARGET_FIELD=target_attribute_key "
       "MAPPING_SOURCE_STEP=source_step MAPPING_SOURCE_FIELD=source_field"}}},
};

const StepKeys *findStepKeys(std::string_view type) {
  const StepKeys *found = std::ranges::find_if(
      steps, [&](const StepKeys &step) { return std::ranges::contains(rt::split(step.types, ' '), type); });
  return found == std::end(steps) ? nullptr : found;
}

} // namespace ktrc::frontend
