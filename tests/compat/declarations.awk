# Turns `readelf --debug-dump=info` of agro.h into lines of "CONSTANT = VALUE" and "TYPE.FIELD at OFFSET".
# Reserved fields are left out, since they are there to be given away.
/^ <[0-9]+><[0-9a-f]+>:/ {
    split($1, place, /[<>]+/)
    tag = $NF
    if (place[2] == 1)
        entry = "<0x" place[3] ">"
}
/DW_AT_name/ { name = $NF }
/DW_AT_const_value/ && name ~ /^AGRO_/ { print name, "=", $NF }
/DW_AT_data_member_location/ && name !~ /^reserved/ { fields[entry] = fields[entry] "@." name " at " $NF "\n" }
/DW_AT_type/ && tag == "(DW_TAG_typedef)" && name ~ /^agro_/ { struct_of[name] = $NF }
END {
    for (name in struct_of) {
        lines = fields[struct_of[name]]
        gsub(/@/, name, lines)
        printf "%s", lines
    }
}
