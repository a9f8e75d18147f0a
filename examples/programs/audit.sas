/* Lists the contacts that break a rule, and those who are too young. */
%let adult = 18;
libname crm 'examples/contacts';

data rules;
  infile datalines dsd;
  length rule_name $32 rule $200;
  input rule_name rule;
  datalines;
no_contact,"Phone == '' and Email == ''"
short_zip,"len(Zip) < 5"
;
run;

proc eel data=crm.contacts rules=rules inputkey=ID out=violations;
run;

proc eel data=crm.contacts out=minors(keep=ID Name Age);
  submit;
    main:
      return toreal(Age) < &adult
  endsubmit;
run;

proc datasets library=work nolist;
  delete rules;
quit;
