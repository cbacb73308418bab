import{a as Rs}from"./shared-9.js";import{b as Xt,d as Ts}from"./shared-10.js";import{j as As}from"./shared-11.js";import{a as Ns}from"./shared-12.js";import{a as T}from"./shared-13.js";import{a as Tt}from"./shared-14.js";import{a as V,b as I,c as M,d as Es,e as Is,f as y,g as Cs,h as ht,i as Et,j as wt,k as Y,l as It,m as z,n as Os,q as Ct,r as js,u as Fs,v as Ps,w as Vs,x as Hs,y as Ms}from"./shared-15.js";import{a as G,b as dt}from"./shared-16.js";import{a as _s,b as k,c as j,f as _,h as Ss,i as A,j as N}from"./shared-17.js";import{$a as hs,Bb as us,Cb as gs,D as lt,Db as fs,Eb as U,Fb as mt,Gb as B,Hb as Nt,Jb as x,N as cs,P as ls,Tb as K,Ub as vs,Vb as et,Wa as ds,Wb as $s,Xb as ys,Yb as ws,Zb as bs,_b as ks,a as p,ac as xs,b as g,bc as D,c as v,e as n,eb as ps,ka as ms,lb as H,mb as r,n as as,o as ns,qb as h,tb as R,ub as w,vb as F,x as os,zb as q}from"./shared-18.js";var rt={date_order:"How are its dates written?",sign:"How does it show purchases?",decimal_mark:"What marks its decimals?"},Ee={dmy:"Day first",mdy:"Month first",ymd:"Year first",purchases_negative:"As negative",purchases_positive:"As positive",".":"A point: 12.50",",":"A comma: 12,50"};function Jt(l,d){return r`<div class="samples small">${d.map(({date:t,description:s,amount:e,currency:i})=>r`<span class="muted">${_(l,t)}</span>
      <span class="clip">${s}</span>
      <span class="end">${j(l,Math.abs(Number(e)),i)} ${Number(e)<0?"out":"in"}</span>`)}</div>`}function pt(l,d,t){return r`<div class="ways">${Object.entries(d).map(([s,e])=>r`<div class="card stack tight">${t(s,Ee[s]??s)}${Jt(l,e)}</div>`)}</div>`}function Ot(l,{account:d,rows:t}){return r`<b>${d}</b> already has ${k(l,t,"row")} of this file, which would count twice.`}function jt(l,d,t=!0){return r`<label>Account
      <input name="account" list="accounts" ?required=${t} maxlength="100" pattern="\\s*[^.\\s\\/\\\\][^\\/\\\\]*" title="A name without slashes" autocomplete="off" />
      <span class="muted small">${d}</span>
    </label>
    <datalist id="accounts">${l.map(s=>r`<option value=${s}></option>`)}</datalist>`}var ut=H`
  .ways { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr)); gap: 8px; }
  .ways > .card { padding: 12px; gap: 8px; }
  .ways button { align-self: start; }
  .ways label { flex-direction: row; align-items: center; gap: 8px; font-weight: 500; }
  .ways input { min-height: 0; }
  .samples { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 2px 12px; }
`;function Ft(l,d,t){let s=t??l.hass.config.currency,e=new Intl.DisplayNames(l.hass.locale.language,{type:"currency"});T(l,{title:`Currency of ${d}`,body:r`<label>Currency
      <select name="currency">
        ${Intl.supportedValuesOf("currency").map(i=>r`<option value=${i} ?selected=${i===s}>${i}: ${e.of(i)}</option>`)}
      </select>
      <span class="muted small">For the transactions whose statement names none. No amount is converted.</span>
    </label>`,confirm:"Save",submit:({currency:i})=>y(l.hass,"set_currency",{account:d,currency:i})})}function qs(l,{name:d}){T(l,{title:`Rename ${d}`,body:r`<label>Name <input name="name" required maxlength="100" .value=${d} /></label>`,confirm:"Rename",submit:({name:t})=>y(l.hass,"rename_account",{account:d,name:t})})}function Bs(l,{name:d},t){T(l,{title:`Merge ${d}`,body:r`<label>Into <select name="into">${t.map(s=>r`<option value=${s}>${s}</option>`)}</select></label>
      <p>The two become one account. A transaction that both have counts once, with your notes from both.
        To part them again, move one's files to a new account.</p>`,confirm:"Merge",async submit({into:s}){let{repeats:e}=await y(l.hass,"merge_accounts",{account:d,into:s});mt(l,`Merged into ${s}. The two had ${k(l.hass,e,"transaction")} in common.`)}})}function Gs(l,{name:d,feeds:t},s){T(l,{title:`Remove ${d}?`,body:r`<p>This deletes its ${k(l.hass,s,"transaction")} and its statement files.
      ${t.length?"Its bank's connection no longer adds to it.":h}
      Your notes come back if you import the same rows again.</p>`,confirm:"Remove",danger:!0,submit:()=>y(l.hass,"remove_account",{account:d})})}async function Zt(l,d){let t=await y(l.hass,"remove_file",{path:d});return t.removed_transactions?`Removed, with ${k(l.hass,t.removed_transactions,"transaction")}.`:"Removed. No transaction went with it."}function Pt(l,{id:d,accounts:t}){let s=r`This deletes the file, and the transactions that no other file or connection lists.
    Your notes come back if you import the same rows again.`;T(l,{title:`Remove ${Y(d)}?`,body:r`<p>${t.length?s:"This deletes the file. Nothing was imported from it."}</p>`,confirm:"Remove",danger:!0,submit:async()=>mt(l,await Zt(l,d))})}function Ls(l,{id:d},t){T(l,{title:`Move ${Y(d)}`,body:jt(t,"Choose one, or name a new one. The file's transactions and your notes move along."),confirm:"Move",async submit({account:s}){let{problems:e,question:i,accounts:o}=await y(l.hass,"move_file",{path:d,account:s});mt(l,i?e[0]??"":`It is now in ${o.join(", ")||s}.`)}})}async function Us(l,{id:d,folder:t}){let s=await y(l.hass,"preview_file",{path:d}),e=Object.entries(s.alternatives??{}),i=c=>s.read_as?.[c],o=c=>(m,f)=>r`<label><input type="radio" name=${c} value=${m} ?checked=${m===i(c)} />${f}</label>`,a=r`${e.map(([c,m])=>r`<p>${rt[c]}</p>${pt(l.hass,m,o(c))}`)}
    <label style="flex-direction: row; gap: 8px"><input type="checkbox" name="alike" checked /> Also for the account's other files that had this question</label>`;T(l,{title:`How ${Y(d)} is read`,body:e.length?a:r`<p>${s.problems[0]??"This file can only be read in one way."}</p>`,confirm:e.length?"Read again":void 0,async submit({alike:c,...m}){let f=Object.entries(m).filter(([O,E])=>E!==i(O)),b={account:t,file:d,only_this_file:!c};f.length&&await y(l.hass,"settle_account",{...b,...Object.fromEntries(f)})}})}var gt,S,Qt,X,Ds,ts,at=class extends N{constructor(){super(...arguments);v(this,S);this.accounts=[];this.rights=new Set;v(this,gt,new x(this,I,async()=>{let[t,s]=await Promise.all([ht(this.hass,"statement_files","-last"),q(this.hass,"documents.sum",{...M,field:"amount",by:["account","currency"]})]);return{files:t,sums:s}}))}render(){let{value:t,error:s}=g(this,gt);if(!t)return D(s);let e=t.files.filter(({accounts:i})=>!i.length);return!this.accounts.length&&!e.length?r`<div class="card">${et(ns,"No accounts yet","An account is made by its first statement, or by a bank's connection.")}</div>`:r`<div class="stack">
      ${this.accounts.map(i=>n(this,S,Ds).call(this,i))}
      ${e.length?r`<section class="card list" aria-label="Not imported"><header><h3>Not imported</h3></header>${e.map(i=>n(this,S,ts).call(this,i))}</section>`:h}
    </div>`}};gt=new WeakMap,S=new WeakSet,Qt=function(){return this.accounts.filter(({removed:t})=>!t).map(({name:t})=>t)},X=function(t,s,e,i=""){return this.rights.has(t)?r`<button class=${i} @click=${()=>this.attempt(async()=>e())}>${s}</button>`:h},Ds=function(t){let{id:s,name:e,feeds:i,removed:o}=t,a=g(this,gt).value?.sums.filter(({key:E})=>E.account===e)??[],c=g(this,gt).value?.files.filter(({accounts:E})=>E.includes(s))??[],m=a.reduce((E,At)=>E+At.count,0),f=g(this,S,Qt).filter(E=>E!==e),b=[o?"Removed":k(this.hass,m,"transaction"),...a.map(({key:E})=>E.currency??"no currency"),i.length&&"connected to its bank"],O=o?n(this,S,X).call(this,"restore_account","Restore",()=>y(this.hass,"restore_account",{account:e})):[r`<button @click=${()=>U(this,"show",{...z,account:e})}>Show</button>`,n(this,S,X).call(this,"rename_account","Rename",()=>qs(this,t)),n(this,S,X).call(this,"set_currency","Currency",()=>Ft(this,e,t.currency??a[0]?.key.currency)),f.length?n(this,S,X).call(this,"merge_accounts","Merge",()=>Bs(this,t,f)):h,n(this,S,X).call(this,"remove_account","Remove account",()=>Gs(this,t,m),"danger")];return r`<section class="card list" aria-label=${e}>
      <header class="row wrap">
        <div class="grow"><h3>${e}</h3><p class="muted small">${b.filter(Boolean).join(" \xB7 ")}</p></div>
        ${O}
      </header>
      ${c.map(E=>n(this,S,ts).call(this,E))}
    </section>`},ts=function(t){let{id:s,rows:e,first:i,last:o,gone:a,problems:c,skipped:m=[]}=t,f=[e&&k(this.hass,e,"row"),i&&o&&`${_(this.hass,i)} to ${_(this.hass,o)}`,a&&"the file has been deleted"],b=(E,At)=>At.length?r`<details class="small" ?open=${!e}><summary>${E}</summary><ul>${At.map(Te=>r`<li>${Te}</li>`)}</ul></details>`:h,O=e&&!a&&t.folder&&this.rights.has("preview_file");return r`<div class="item wrap">
      <div class="grow">
        <p>${t.accounts.length?Y(s):s.replace("statements/","")}</p>
        <p class="muted small">${f.filter(Boolean).join(" \xB7 ")}</p>
        ${b(k(this.hass,c.length,"problem"),c)}${b("Lines that moved no money",m)}
      </div>
      ${O?n(this,S,X).call(this,"settle_account","Read again",()=>Us(this,t)):h}
      ${a?h:n(this,S,X).call(this,"move_file","Move",()=>Ls(this,t,g(this,S,Qt)))}
      ${n(this,S,X).call(this,"remove_file","Remove file",()=>Pt(this,t),"danger")}
    </div>`},at.styles=[A,ut,H`
      .list > * > .grow { flex-basis: 220px; }
      .item > button:not(:hover) { background: none; }
    `],p([w({attribute:!1})],at.prototype,"accounts",2),p([w({attribute:!1})],at.prototype,"rights",2),at=p([R("wcdcos-accounts")],at);var ss={scope:V,collection:"statement_files",where:{question:{in:[...Object.keys(rt),"repeats"]},folder:{ne:null}}},Vt,L,bt,Ys,Ws,nt=class extends N{constructor(){super(...arguments);v(this,L);this.rights=new Set;this.busy=!1;v(this,Vt,new x(this,I,async()=>{let[t,s]=await Promise.all([G(this.hass,ss),q(this.hass,"documents.sum",{...M,field:"amount",by:["account"],where:{currency:null}})]);return{files:t.documents,accounts:s.map(({key:e})=>e.account??"")}}))}render(){let{files:t=[],accounts:s=[]}=g(this,Vt).value??{};return this.toggleAttribute("empty",!t.length&&!s.length),r`<div class="stack">${t.map(e=>n(this,L,Ys).call(this,e))}${s.map(e=>n(this,L,Ws).call(this,e))}</div>`}};Vt=new WeakMap,L=new WeakSet,bt=function(t,s,e,i=""){let o=async()=>{this.busy=!0,await this.attempt(()=>y(this.hass,t,e)),this.busy=!1};return this.rights.has(t)?r`<button class=${i} ?disabled=${this.busy} @click=${o}>${s}</button>`:h},Ys=function(t){let{id:s,repeats:e}=t,i=t.question??"",o=s.split("/")[1],c=t.samples&&Object.keys(t.samples).length?t.samples:Object.fromEntries(t.choices.map(f=>[f,[]])),m=(f,b)=>n(this,L,bt).call(this,"settle_account",b,{account:o,file:s,[i]:f});return r`<div class="alert waiting stack" role="group" aria-label=${s}>
      <div class="row wrap">
        <p class="grow"><b>${Y(s)}</b> for ${o} ${t.accounts.length?"has to be read again":"was not imported yet"}.
          ${e?Ot(this.hass,e):rt[i]}</p>
        ${e&&n(this,L,bt).call(this,"move_file",`Move it to ${e.account}`,{path:s,account:e.account})}
        ${e&&n(this,L,bt).call(this,"import_file","Import anyway",{path:s,allow_repeats:!0})}
        ${this.rights.has("remove_file")?r`<button class="danger" ?disabled=${this.busy} @click=${()=>Pt(this,t)}>Discard</button>`:h}
      </div>
      ${!e&&c&&this.rights.has("settle_account")?pt(this.hass,c,m):h}
    </div>`},Ws=function(t){let{currency:s}=this.hass.config,e=this.rights.has("set_currency");return r`<div class="alert waiting row wrap" role="group" aria-label=${t}>
      <p class="grow"><b>${t}</b> names no currency, so it is added up apart. ${e?"Which is it in?":""}</p>
      ${s&&n(this,L,bt).call(this,"set_currency",s,{account:t,currency:s},"primary")}
      ${e?r`<button ?disabled=${this.busy} @click=${()=>Ft(this,t)}>Another…</button>`:h}
    </div>`},nt.styles=[A,ut,H`
      :host([empty]) { display: none; }
      .grow { flex-basis: 240px; }
    `],p([w({attribute:!1})],nt.prototype,"rights",2),p([F()],nt.prototype,"busy",2),nt=p([R("wcdcos-ledger-questions")],nt);var Ht,Mt,Ks,kt=class extends N{constructor(){super(...arguments);v(this,Mt);v(this,Ht,new x(this,I,()=>ht(this.hass,"recurring","next_date")))}render(){let{value:t,error:s}=g(this,Ht);return t?r`<div class="card list">
      ${t.length?t.map(i=>n(this,Mt,Ks).call(this,i)):et(as,"No recurring charges","A charge shows here once it has come three times at a steady interval, or twice a year apart.")}
    </div>`:D(s)}};Ht=new WeakMap,Mt=new WeakSet,Ks=function({shop:t,account:s,amount:e,currency:i,every:o,varies:a,next_date:c,price_rise:m}){let f={...z,account:s,bar:{title:t,where:{shop:t}}};return r`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>U(this,"show",f)}>${t}</button>
        <div class="muted small">Every ${o}, from ${s}</div>
        ${m?r`<span class="badge waiting">Up from ${j(this.hass,m.from,i)} on ${_(this.hass,m.date)}</span>`:h}
      </div>
      <div class="end">
        <div>${a?"Last ":""}${j(this.hass,e,i)}</div>
        <div class="muted small">Next expected ${_(this.hass,c)}</div>
      </div>
    </div>`},kt.styles=A,kt=p([R("wcdcos-recurring")],kt);var qt,Bt,Gt,Lt,zs,ft=class extends N{constructor(){super(...arguments);v(this,Lt);this.rights=new Set;v(this,qt,new x(this,["jobs"],async()=>(await q(this.hass,"jobs.list",{function:"accounting.sync",limit:1})).jobs[0]));v(this,Bt,new x(this,I,()=>dt(this.hass,{scope:V,collection:"state",id:"last_sync"})));v(this,Gt,new x(this,I,()=>G(this.hass,ss)))}render(){let[t,s]=[g(this,qt).value,g(this,Bt).value],e=g(this,Gt).value?.documents??[],i=s?.problems.filter(({source:c})=>!e.some(({id:m})=>m===c))??[],o=t&&r`<a href=${B("jobs","run",t.job_id)}>See the run</a>`,a=t&&!t.finished_at;return r`<div class="stack">
      ${a?r`<div class="alert running stack tight" role="status">
              <p>Syncing. ${o}</p>${t.progress&&As(t.progress.done,t.progress.total)}
            </div>`:s&&r`<p class="muted small">Synced at ${Ss(this.hass,s.finished_at)}${s.new_transactions?`: ${k(this.hass,s.new_transactions,"new transaction")}`:""}. ${o}</p>`}
      ${t?.state==="failed"?r`<div class="alert failed">The sync failed: ${t.error?.message} ${o}</div>`:h}
      ${i.length?r`<details class="alert waiting" ?open=${i.length<3}>
              <summary>${k(this.hass,i.length,"problem")} in the last sync</summary>
              <ul>${i.map(({source:c,message:m})=>r`<li><b>${c}</b>: ${m} ${n(this,Lt,zs).call(this,c)}</li>`)}</ul>
            </details>`:h}
    </div>`}};qt=new WeakMap,Bt=new WeakMap,Gt=new WeakMap,Lt=new WeakSet,zs=function(t){return!t.startsWith("mail/")||!this.rights.has("remove_file")?h:r`<button class="danger" @click=${()=>T(this,{title:`Remove ${Y(t)}?`,body:r`<p>This deletes the file. Any receipts that were read from it stay.</p>`,confirm:"Remove",danger:!0,submit:()=>y(this.hass,"remove_file",{path:t})})}>Remove file</button>`},ft.styles=A,p([w({attribute:!1})],ft.prototype,"rights",2),ft=p([R("wcdcos-sync-status")],ft);var Js=["date","account","amount","currency","description","shop","status","summary","items","note","receipts","id","category","counts_as"];function Xs(l){return`${Js.map(t=>{let s=[l[t]??""].flat().join("; ");return`"${t!=="amount"&&/^\s*[=+\-@]/.test(s)?"'":""}${s.replaceAll('"','""')}"`}).join(",")}\r
`}function Ie({transfer:l,refund:d,amount:t}){return l||d?l?"transfer":"refund":t.startsWith("-")?"spending":"income"}async function Zs(l,d){let t={...await Ct(l,d),order_by:"date",limit:1e3},s=["\uFEFF",Xs(Object.fromEntries(Js.map(o=>[o,o])))],e;do{let o=await G(l,{...t,cursor:e});s.push(...o.documents.map(a=>Xs({...a,counts_as:Ie(a)}))),e=o.cursor??void 0}while(e);let i=URL.createObjectURL(new Blob(s,{type:"text/csv"}));Object.assign(document.createElement("a"),{href:i,download:"transactions.csv"}).click(),setTimeout(()=>URL.revokeObjectURL(i),6e4)}var Ce=3,Ut,xt,vt,Qs,te,J=class extends N{constructor(){super(...arguments);v(this,vt);this.near="";this.transactionId="";this.search="";this.picked="";v(this,Ut,new x(this,[],async()=>{let t={receipt_ids:{contains:this.picked},id:{ne:this.transactionId}};return this.picked?(await G(this.hass,{...M,where:t,limit:5})).documents:[]},()=>this.picked));v(this,xt,new x(this,[],()=>n(this,vt,Qs).call(this),()=>this.search))}render(){let t=g(this,xt).value?.documents??[];return r`<div class="stack">
      <div class="row">${bs("Search receipts",s=>{this.search=s})}</div>
      ${D(g(this,xt).error)}
      <div class="card list" style="height: 320px; overflow: auto">
        ${Tt(t,({id:s})=>s,s=>r`<label class="item">
            <input type="radio" name="receipt" @change=${()=>n(this,vt,te).call(this,s.id)} />
            <div class="grow"><div class="clip">${s.merchant}</div><div class="clip muted small">${s.subject}</div></div>
            <div class="end">
              ${s.total&&j(this.hass,s.total,s.currency)}
              <div class="muted small">${s.date&&_(this.hass,s.date)}</div>
            </div>
          </label>`)}
        ${t.length?"":r`<p class="padded muted">No receipt was found. Upload it first, or try other words.</p>`}
      </div>
      ${g(this,Ut).value?.map(s=>r`<p class="alert waiting" role="status">
          This receipt is on <b>${s.shop}</b>, ${j(this.hass,s.amount,s.currency)}, ${_(this.hass,s.date)}.
          ${s.confirmed?"You confirmed it there, so it stays there too.":"Linking takes it from there, unless it covers both."}
        </p>`)}
    </div>`}};Ut=new WeakMap,xt=new WeakMap,vt=new WeakSet,Qs=function(){let t=new Date(Date.parse(this.near)+Ce*864e5).toISOString().slice(0,10),s=this.search?{search:this.search}:{where:{date:{lte:t}}};return G(this.hass,{scope:V,collection:"receipts",...s,order_by:"-date",limit:30})},te=function(t){this.picked=t,U(this,"pick",t)},J.styles=A,p([w()],J.prototype,"near",2),p([w()],J.prototype,"transactionId",2),p([F()],J.prototype,"search",2),p([F()],J.prototype,"picked",2),J=p([R("wcdcos-receipt-picker")],J);var ct,$,se,es,ee,ie,ot,re,ae,ne,oe,ce,le,me,Z=class extends N{constructor(){super(...arguments);v(this,$);this.transactionId="";this.back="";this.rights=new Set;this.busy=!1;v(this,ct,new x(this,I,()=>n(this,$,se).call(this),()=>this.transactionId))}render(){if(!g(this,ct).value)return D(g(this,ct).error);let{row:t,other:s,receipts:e}=g(this,ct).value,i=this.back&&r`<a class="button round" href=${this.back} aria-label="Back to the list">${K(lt)}</a>`;if(!t)return r`<div class="card padded row"><p class="grow">This transaction is no longer in the ledger.</p>${i}</div>`;let o=a=>r`<ul>${a.map(c=>r`<li>${c}</li>`)}</ul>`;return r`<div class="card padded stack">
      <div class="row">
        <h3 class="grow">${t.shop}</h3>
        <h2 class="end">${j(this.hass,t.amount,t.currency)}</h2>
        ${i}
      </div>
      ${ws({Date:`${_(this.hass,t.date)}${t.hold?", not yet booked":""}`,Account:t.account,"Bank's text":t.description,Category:n(this,$,es).call(this,t)&&wt(t.category??"other"),"Counts as":n(this,$,ee).call(this,t,s),Bought:t.summary,Note:t.note,Status:r`${It(t)} ${t.confirmed?"confirmed":""}`})}
      ${t.reasons?.length?ys("Why this receipt",o(t.reasons)):h}
      <div class="row wrap">${n(this,$,ie).call(this,t)}</div>
      ${e.map(({receipt:a,text:c})=>a&&n(this,$,ce).call(this,a,c))}
    </div>`}};ct=new WeakMap,$=new WeakSet,se=async function(){let t=(o,a)=>dt(this.hass,{...o,id:a}),s=await t(M,this.transactionId)??await t(Es,this.transactionId),e=s?.transfer_with?await t(M,s.transfer_with):null,i=(s?.receipt_ids??[]).map(async o=>{let[a,c]=await Promise.all([dt(this.hass,{scope:V,collection:"receipts",id:o}),dt(this.hass,{scope:V,collection:"receipt_texts",id:o})]);return{receipt:a,text:c?.text}});return{row:s,other:e,receipts:await Promise.all(i)}},es=function(t){return!t.transfer&&(Number(t.amount)<0||!!t.refund)},ee=function(t,s){if(t.removed)return`Nothing: you ${t.removed} it`;if(t.refund)return"A refund, which lowers what you spent";if(!t.transfer)return"";let e=s&&r` ${Number(t.amount)<0?"to":"from"} <a href=${B("ledger","transactions",s.id)}>${s.account}</a>`;return r`A transfer${e}, neither spent nor received`},ie=function(t){let s=this.busy||t.id!==this.transactionId,e=(a,c,m,f="")=>this.rights.has(a)?r`<button class=${f} ?disabled=${s} @click=${m}>${c}</button>`:h,i=(a,c,m={},f="")=>e(a,c,()=>n(this,$,re).call(this,t,a,m),f);if(t.removed)return i("edit_transaction","Restore",{restore:!0},"primary");let o=t.note||t.confirmed||t.rejected?.length||Object.keys(t.edits).length;return[t.status==="suggested"&&i("confirm_match","Confirm",{},"primary"),t.receipt_ids?.length&&i("reject_match","Wrong receipt",{},"danger"),e("link_receipt","Choose receipt",()=>n(this,$,le).call(this,t)),e("edit_transaction","Edit",()=>n(this,$,me).call(this,t)),n(this,$,es).call(this,t)&&e("set_category","Category",()=>this.attempt(()=>n(this,$,ae).call(this,t))),i("mark_transfer",t.transfer?"Not a transfer":"Mark as transfer",{transfer:!t.transfer}),Number(t.amount)>0&&!t.transfer&&i("mark_refund",t.refund?"Not a refund":"Mark as refund",{refund:!t.refund}),o&&e("edit_transaction","Reset",()=>n(this,$,ne).call(this,t)),e("edit_transaction","Delete",()=>n(this,$,oe).call(this,t),"danger")].map(a=>a||h)},ot=async function(t,s){let e=await y(this.hass,t,s);return await g(this,ct).refresh(),e},re=async function(t,s,e){this.busy=!0;let i=await this.attempt(()=>n(this,$,ot).call(this,s,{transaction_id:t.id,...e}));this.busy=!1,i&&s.endsWith("_match")&&t.id===this.transactionId&&U(this,"reviewed")},ae=async function(t){let s=await Et(this.hass);T(this,{title:"Category",body:r`<label>Category <select name="category">
          <option value="">Let the ledger choose</option>
          ${s.map(e=>r`<option value=${e} ?selected=${e===t.category}>${wt(e)}</option>`)}
        </select></label>
        <label>Or a new one <input name="own" maxlength="40" autocomplete="off" /></label>
        <label style="flex-direction: row; gap: 8px">
          <input type="checkbox" name="all" ?checked=${!t.edits.category} /> For everything at ${t.shop}, also in future
        </label>`,confirm:"Save",submit:async({category:e,own:i,all:o})=>{let a={transaction_id:t.id,category:i?.trim()||e};await n(this,$,ot).call(this,"set_category",{...a,only_this:!o})}})},ne=function(t){T(this,{title:"Reset this transaction?",body:r`<p>Your note, edits and choice of receipt are forgotten, and it shows what the bank said.</p>`,confirm:"Reset",danger:!0,submit:()=>n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,reset:!0})})},oe=function(t){T(this,{title:"Delete this transaction?",body:r`<p>It stops counting, and no import brings it back. To restore it, choose “Deleted” in the list's filter.</p>`,confirm:"Delete",danger:!0,submit:()=>n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,delete:!0})})},ce=function(t,s){let e=(i,o)=>r`<div class="row"><p class="grow">${i}</p><span class="end">${o&&j(this.hass,o,t.currency)}</span></div>`;return r`<article class="card padded stack" aria-label="Receipt">
      <div class="row">
        <span class="muted">${K(ls)}</span>
        <div class="grow">
          <p><b>${t.subject}</b></p>
          <p class="muted small">${t.sender}${t.date&&` \xB7 ${_(this.hass,t.date)}`}</p>
        </div>
      </div>
      <div>
        ${t.items.map(({name:i,quantity:o,amount:a})=>e(o>1?`${o} \xD7 ${i}`:i,a))}
        ${t.total&&r`<b>${e("Total",t.total)}</b>`}
      </div>
      ${s&&$s(s)}
    </article>`},le=function(t){let s;T(this,{title:"Choose a receipt",body:r`<wcdcos-receipt-picker .hass=${this.hass} .near=${t.date} .transactionId=${t.id}
        @pick=${({detail:e})=>{s=e}}></wcdcos-receipt-picker>`,confirm:"Link",submit:async()=>{if(!s)throw new Error("Choose a receipt from the list.");let e={transaction_id:t.id,receipt:s},o=(await n(this,$,ot).call(this,"link_receipt",e)).taken_from.map(a=>`${a.shop}, ${_(this.hass,a.date)}`);o.length&&mt(this,`The receipt was taken from ${o.join(" and ")}.`)}})},me=function(t){let s={merchant:t.shop,summary:t.summary??"",note:t.note??""},e=(i,o)=>r`<label>${o} <input name=${i} .value=${s[i]??""} /></label>`;T(this,{title:"Edit transaction",body:r`${e("merchant","Shop")}${e("summary","What was bought")}${e("note","Note")}`,confirm:"Save",submit:async i=>{let o=Object.entries(i).filter(([a,c])=>c!==s[a]?.replace(/[\r\n]/g,""));o.length&&await n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,...Object.fromEntries(o)})}})},Z.styles=A,p([w()],Z.prototype,"transactionId",2),p([w()],Z.prototype,"back",2),p([w({attribute:!1})],Z.prototype,"rights",2),p([F()],Z.prototype,"busy",2),Z=p([R("wcdcos-transaction")],Z);var de="Search shops, items, notes and amounts",$t,_t,St,C,is,he,pe,ue,ge,fe,ve,W=class extends N{constructor(){super(...arguments);v(this,C);this.page="transactions";this.accounts=[];this.rights=new Set;this.filter=z;v(this,$t,new Rs(this));v(this,_t,new x(this,I,()=>Promise.all([js(this.hass),Et(this.hass)])));v(this,St,new x(this,I,()=>n(this,C,he).call(this),()=>g(this,$t).at(g(this,C,is))))}render(){let t=g(this,St).value,s=t?.documents??[],e=this.chosen??s[0]?.id;return r`<div class="stack">
      ${this.page==="review"?h:n(this,C,pe).call(this)}
      ${D(g(this,St).error)}
      ${t&&r`<div class=${e?"columns":""}>
          <div class="card list ${this.chosen?"beside":""}">
            ${s.length?n(this,C,ue).call(this,t.total??0,t.units):n(this,C,fe).call(this)}
            ${Tt(s,({id:i})=>i,i=>n(this,C,ge).call(this,i,i.id===e))}
            ${g(this,$t).render(t.cursor)}
          </div>
          ${e&&r`<wcdcos-transaction class=${this.chosen?"":"beside"} .hass=${this.hass} .transactionId=${e} .rights=${this.rights}
              .back=${this.chosen?B("ledger",this.page):""} @reviewed=${()=>n(this,C,ve).call(this,s,e)}></wcdcos-transaction>`}
        </div>`}
    </div>`}};$t=new WeakMap,_t=new WeakMap,St=new WeakMap,C=new WeakSet,is=function(){return this.page==="review"?{...z,kind:"suggested"}:this.filter},he=async function(){let{cursor:t,...s}=g(this,$t).at(g(this,C,is)),e=await Ct(this.hass,s),[i,o]=await Promise.all([G(this.hass,{...e,cursor:t,order_by:"-date",limit:50,with_total:!0}),this.page==="review"||s.kind==="deleted"?[]:Ps(this.hass,e)]);return{...i,units:o}},pe=function(){let{filter:t}=this,[s=[],e=[]]=g(this,_t).value??[],i=c=>U(this,"filter",{...t,...c}),o=(c,m,f,b)=>ks(c,[["",f],...b],t[m],O=>i({[m]:O})),a=Object.entries({...Is,...Os});return r`<div class="row wrap ${this.chosen?"beside":""}">
      <input class="search" type="search" placeholder=${de} aria-label=${de} .defaultValue=${t.search}
        @input=${({target:c})=>i({search:c.value.trim()})} />
      ${Fs(this.hass,s,t.period,c=>i({period:c}))}
      ${o("Account","account","All accounts",this.accounts.map(c=>[c,c]))}
      ${o("Category","category","All categories",e.map(c=>[c,wt(c)]))}
      ${o("Status","kind","Any status",a.map(([c,{title:m}])=>[c,m]))}
      ${t.bar&&r`<button class="chip" aria-pressed="true" title="Show the others too" @click=${()=>i({bar:void 0})}>
          <span class="clip">${t.bar.title}</span>${K(lt)}</button>`}
      <button @click=${()=>this.attempt(()=>Zs(this.hass,t))}>${K(cs)}Export</button>
    </div>`},ue=function(t,s){let e=(i,o)=>{let a=s.flatMap(({currency:c,account:m,sums:f})=>{let b=Ms(f,o);return b?j(this.hass,b,c??`(${m})`):[]});return a.length?r`<span><span class="muted">${i}</span> ${a.join(" + ")}</span>`:h};return r`<header class="row wrap sum">
      <span class="grow muted">${k(this.hass,t,"transaction")}</span>
      ${e("Spent",Vs)}${e("Received",Hs)}
    </header>`},ge=function(t,s){let e=t.edits.summary?t.summary:t.items?.join(", ")||t.summary,i=t.transfer?"Transfer":t.refund&&"Refund";return r`<div class="item">
      <div class="grow">
        <a class="cover clip" href=${B("ledger",this.page,t.id)} aria-current=${s}>${t.shop}</a>
        <div class="clip muted small">${e||(t.description===t.shop?t.account:t.description)}</div>
      </div>
      ${i?r`<span class="badge">${i}</span>`:h}
      <span class=${t.status==="suggested"?"":"roomy"}>${t.status==="unmatched"||this.page==="review"?h:It(t)}</span>
      <div class="end" style="min-width: 84px">
        <div class=${t.transfer?"muted":Number(t.amount)>0?"income":""}>${j(this.hass,t.amount,t.currency)}</div>
        <div class="muted small">${_(this.hass,t.date)}</div>
      </div>
    </div>`},fe=function(){if(this.page==="review")return et(os,"Nothing to review","When a receipt only probably belongs to a transaction, it waits here for you.");if(g(this,_t).value?.[0].length||this.filter.kind)return et(ms,"No such transactions","Try other words or another filter.");let t=r`Drop a bank statement (CSV, Excel, PDF, OFX, QIF, CAMT or MT940) and your receipts (.eml, .mbox or PDF) on this page,
      or <a href=${fs}>connect a bank and a mailbox</a>.`;return et(hs,"No transactions yet",this.rights.has("upload")?t:"An administrator can add them.")},ve=function(t,s){if(this.page!=="review")return;let e=t[t.findIndex(({id:i})=>i===s)+1];Nt(e?B("ledger","review",e.id):B("ledger","review"),!0)},W.styles=[A,H`
      .income { color: var(--success-color); }
      .sum { gap: 2px 16px; }
      .sum .grow { flex-basis: 110px; }
      .chip, select { max-width: 100%; }
      @container (min-width: 861px) {
        wcdcos-transaction { position: sticky; top: 8px; max-height: calc(100dvh - 80px); overflow: auto; }
      }
    `],p([w()],W.prototype,"page",2),p([w()],W.prototype,"chosen",2),p([w({attribute:!1})],W.prototype,"accounts",2),p([w({attribute:!1})],W.prototype,"rights",2),p([w({attribute:!1})],W.prototype,"filter",2),W=p([R("wcdcos-transactions")],W);var $e=/\.(eml|mbox|json|jpe?g|png|webp|heic)$/i,Oe=/\.(pdf|zip|csv|xml)$/i,je=/order|invoice|receipt|rechnung|factu|^(?!.*(statement|auszug|relev|afschrift)).*\.pdf$/i,u,we,it,Dt,Yt,Wt,be,ke,tt,xe,_e,Se,Q=class extends N{constructor(){super(...arguments);v(this,u);this.accounts=[];this.staged=[];this.outcomes=[];this.doing=""}add(t){let s=t.filter(({name:a})=>Oe.test(a)),e=t.filter(a=>!s.includes(a)),i=a=>r`<div class="row"><span class="grow clip">${a.name}</span>
      <select name="kind ${t.indexOf(a)}" aria-label=${a.name}>
        <option value="statement">Bank statement</option>
        <option value="mail" ?selected=${je.test(a.name)}>Receipt or orders</option>
      </select></div>`,o=e.length>5?` and ${e.length-5} more`:"";T(this,{title:"Add to the ledger",body:r`${t.every(({name:a})=>$e.test(a))?h:jt(this.accounts,"For statements: choose one, or name a new one. You see a preview first.",!1)}
        ${e.length?r`<p>${e.slice(0,5).map(({name:a})=>a).join(", ")}${o}</p>`:h}
        ${s.map(i)}`,confirm:"Upload",submit:async a=>{let c=t.filter((b,O)=>$e.test(b.name)||a[`kind ${O}`]==="mail"),m=t.filter(b=>!c.includes(b)),f=a.account?.trim()??"";if(m.length&&!f)throw new Error("Name the account that the statement is of.");n(this,u,we).call(this,m,f,c)}})}render(){let{staged:t,outcomes:s,doing:e}=this,i=t.filter(({preview:a})=>a.rows&&!a.repeats?.length),o=async()=>{for(let a of i)await n(this,u,Wt).call(this,a)};return this.toggleAttribute("empty",!t.length&&!s.length&&!e),r`<div class="stack">
      ${s.map(a=>n(this,u,xe).call(this,a))}
      ${e?r`<p class="alert running" role="status">${e}</p>`:h}
      ${i.length>1?r`<div>${n(this,u,tt).call(this,`Import ${i.length} files`,o,"primary")}</div>`:h}
      ${t.map(a=>n(this,u,_e).call(this,a))}
    </div>`}};u=new WeakSet,we=async function(t,s,e){this.outcomes=[];for(let m of t)await n(this,u,it).call(this,m.name,"Reading",async()=>{let f=await Xt(this.hass,V,"uploads",m),b=await y(this.hass,"preview_file",{path:f,account:s});this.staged=[...this.staged,{name:m.name,path:f,account:s,answers:{},preview:b}]});let i=[],o=()=>q(this.hass,"documents.count",{scope:V,collection:"receipts"}),a=e.length?await o():0;for(let m of e)await n(this,u,it).call(this,m.name,"Uploading",async()=>i.push(await Xt(this.hass,V,"mail",m)));if(!i.length)return;let c=e.length>1?k(this.hass,i.length,"file"):e[0]?.name??"";await n(this,u,it).call(this,c,"Reading",async()=>{let{annotated:m,problems:f}=await y(this.hass,"sync",{}),b=k(this.hass,await o()-a,"new receipt");n(this,u,Dt).call(this,{name:c,text:`${b}. ${k(this.hass,m,"transaction")} got a receipt.`,problems:f.filter(({source:O})=>i.includes(O)).map(O=>`${O.source}: ${O.message}`)})})},it=async function(t,s,e){this.doing=`${s} ${t}\u2026`;try{await e()}catch(i){n(this,u,Dt).call(this,{name:t,text:"That did not work.",problems:[gs(i)]})}this.doing=""},Dt=function(t){this.outcomes=[...this.outcomes,t]},Yt=function(t,s){return n(this,u,it).call(this,t.name,"Reading",async()=>{let{path:e,account:i,answers:o}={...t,...s},a=await y(this.hass,"preview_file",{path:e,account:i,...o});this.staged=this.staged.map(c=>c===t?{...t,...s,preview:a}:c)})},Wt=function(t){return n(this,u,it).call(this,t.name,"Importing",async()=>{let{name:s,path:e,account:i,answers:o,preview:a}=t,c={path:e,account:i,...o,allow_repeats:!!a.repeats?.length},m=await y(this.hass,"import_file",c),f=m.rows-m.new_transactions,b=`${k(this.hass,m.new_transactions,"new transaction")} in ${a.accounts?.join(", ")}.`,O=m.question?"Not imported yet.":`${b}${f>0?` It had ${k(this.hass,f,"row")} already.`:""}`;this.staged=this.staged.filter(E=>E!==t),n(this,u,Dt).call(this,{name:s,text:O,problems:m.problems,path:m.path})})},be=function(t){return n(this,u,it).call(this,t.name,"Discarding",async()=>{await y(this.hass,"remove_file",{path:t.path}),this.staged=this.staged.filter(s=>s!==t)})},ke=function(t,s){return n(this,u,it).call(this,t.name,"Removing",async()=>{let e={name:t.name,text:await Zt(this,s),problems:[]};this.outcomes=this.outcomes.map(i=>i===t?e:i)})},tt=function(t,s,e=""){return r`<button class=${e} ?disabled=${!!this.doing} @click=${s}>${t}</button>`},xe=function(t){let{name:s,text:e,problems:i,path:o}=t;return r`<div class="alert row ${i.length?"waiting":"succeeded"}" role="status">
      <div class="grow"><p><b>${s}</b>: ${e}</p>${ye(i)}</div>
      ${o&&n(this,u,tt).call(this,"Undo",()=>n(this,u,ke).call(this,t,o))}
      ${vs(lt,"Dismiss",()=>{this.outcomes=this.outcomes.filter(a=>a!==t)})}
    </div>`},_e=function(t){let{question:s,samples:e,rows:i,problems:o,repeats:a=[]}=t.preview,c=(m,f)=>n(this,u,tt).call(this,f,()=>n(this,u,Yt).call(this,t,{answers:{...t.answers,[s??""]:m}}));return r`<section class="card padded stack" aria-label="Preview of ${t.name}">
      <h3>${t.name} <span class="muted">for ${t.preview.accounts?.join(", ")||t.account}, not imported yet</span></h3>
      ${s&&e?r`<p>${rt[s]}</p>${pt(this.hass,e,c)}`:h}
      ${i===void 0?h:n(this,u,Se).call(this,t.preview)}
      ${o.length&&!e?r`<div class="alert ${i?"waiting":"failed"}">${ye(o)}</div>`:h}
      ${a.map(m=>r`<div class="alert waiting row wrap"><p class="grow">${Ot(this.hass,m)}</p>
          ${n(this,u,tt).call(this,`Put it in ${m.account}`,()=>n(this,u,Yt).call(this,t,{account:m.account}),"primary")}</div>`)}
      <div class="row wrap">
        ${i?n(this,u,tt).call(this,a.length?"Import anyway":"Import",()=>n(this,u,Wt).call(this,t),a.length?"":"primary"):h}
        ${s&&!e?n(this,u,tt).call(this,"Keep it until that is set",()=>n(this,u,Wt).call(this,t)):h}
        ${Object.keys(t.answers).length?n(this,u,tt).call(this,"Answer again",()=>n(this,u,Yt).call(this,t,{answers:{}})):h}
        ${n(this,u,tt).call(this,"Discard",()=>n(this,u,be).call(this,t),"danger")}
      </div>
    </section>`},Se=function({rows:t=0,new_transactions:s=0,first:e,last:i,currencies:o=[],...a}){if(!e||!i)return r`<p>It holds no transactions.</p>`;let c=(m="0")=>j(this.hass,m,o[0]);return r`<p><b>${k(this.hass,s,"new transaction")}</b> of ${k(this.hass,t,"row")},
        ${_(this.hass,e)} to ${_(this.hass,i)}.
        ${o.length>1?h:`All rows: ${c(a.money_out)} out, ${c(a.money_in)} in.`}</p>
      ${Jt(this.hass,a.sample??[])}`},Q.styles=[A,ut,H`
      /* Its dialog has to show even then. */
      :host([empty]) { position: absolute; }
      section > .samples { max-width: 560px; }
      .wrap > .grow { flex-basis: 240px; }
      h3 span { font-weight: 400; }
    `],p([w({attribute:!1})],Q.prototype,"accounts",2),p([F()],Q.prototype,"staged",2),p([F()],Q.prototype,"outcomes",2),p([F()],Q.prototype,"doing",2),Q=p([R("wcdcos-uploads")],Q);function ye(l){return l.length?r`<ul>${l.map(d=>r`<li>${d}</li>`)}</ul>`:h}var Fe=new Set,zt,yt,Rt,P,Re,Ae,Ne,Kt,rs,st=class extends N{constructor(){super(...arguments);v(this,P);this.path=[];this.dragging=!1;this.filter=z;v(this,zt,new x(this,I,()=>q(this.hass,"documents.count",{...M,where:{status:"suggested"}})));v(this,yt,new x(this,I,()=>ht(this.hass,"accounts","name")));v(this,Rt,new x(this,[],async()=>{let t=await Cs(this.hass);return t.has("totals")&&this.attempt(()=>n(this,P,Re).call(this)),t}))}render(){let[t="transactions"]=this.path,s=g(this,zt).value,e={transactions:"Transactions",review:r`Review ${s?r`<span class="badge waiting">${_s(this.hass,s)}</span>`:h}`,spending:"Spending",recurring:"Recurring",accounts:"Accounts"},i=g(this,Rt).value??Fe,o=g(this,yt).value?.flatMap(({name:a,removed:c})=>c?[]:a)??[];return r`<div class="target ${this.dragging?"dragging":""}" @dragover=${n(this,P,Kt)} @dragleave=${n(this,P,Kt)} @drop=${n(this,P,Kt)}>
      <div class="page stack" @show=${n(this,P,Ne)}
        @filter=${({detail:a})=>{this.filter=a}}
        @period=${({detail:a})=>{this.period=a}}>
        ${xs("ledger",e,t)}
        <div class="row wrap tools">
          <wcdcos-sync-status .hass=${this.hass} .rights=${i}></wcdcos-sync-status>
          ${i.has("sync")?r`<button @click=${()=>this.attempt(()=>us(this.hass,"run_accounting_sync",{}))}>${K(ds)}Sync</button>`:h}
          ${i.has("upload")?r`<button class="primary" @click=${()=>Ts(a=>n(this,P,rs).call(this,a))}>${K(ps)}Upload</button>`:h}
        </div>
        <wcdcos-uploads .hass=${this.hass} .accounts=${o}></wcdcos-uploads>
        <wcdcos-ledger-questions .hass=${this.hass} .rights=${i}></wcdcos-ledger-questions>
        ${n(this,P,Ae).call(this,t,i,o)}
      </div>
    </div>`}};zt=new WeakMap,yt=new WeakMap,Rt=new WeakMap,P=new WeakSet,Re=async function(){let t={transfer:{exists:!1}};await q(this.hass,"documents.count",{...M,where:t})&&await y(this.hass,"totals",{})},Ae=function(t,s,e){if(t==="spending")return import("./spending.js"),r`<wcdcos-spending .hass=${this.hass} .period=${this.period}></wcdcos-spending>`;if(t==="recurring")return r`<wcdcos-recurring .hass=${this.hass}></wcdcos-recurring>`;if(t==="accounts")return r`<wcdcos-accounts .hass=${this.hass} .accounts=${g(this,yt).value??[]} .rights=${s}></wcdcos-accounts>`;let i=this.filter.account&&g(this,yt).value&&!e.includes(this.filter.account);return Ns(t,r`<wcdcos-transactions .hass=${this.hass} .page=${t} .chosen=${this.path[1]} .accounts=${e} .rights=${s}
        .filter=${i?{...this.filter,account:""}:this.filter}></wcdcos-transactions>`)},Ne=function({detail:t}){this.filter=t,Nt(B("ledger","transactions"))},Kt=function(t){!t.dataTransfer?.types.includes("Files")||!g(this,Rt).value?.has("upload")||(t.preventDefault(),this.dragging=t.type==="dragover",t.type==="drop"&&n(this,P,rs).call(this,[...t.dataTransfer.files]))},rs=function(t){t.length&&this.renderRoot.querySelector("wcdcos-uploads")?.add(t)},st.styles=[A,H`
      :host { height: 100%; }
      .target { min-height: 100%; }
      .dragging {
        outline: 2px dashed var(--primary-color); outline-offset: -6px;
        background: color-mix(in srgb, var(--primary-color) 8%, transparent);
      }
      @container (max-width: 560px) { .subpages a { flex: auto; padding-inline: 4px; font-size: 13px; text-align: center; } }
      .tools { justify-content: end; }
      wcdcos-sync-status { flex: 1 1 280px; }
    `],p([w({attribute:!1})],st.prototype,"path",2),p([F()],st.prototype,"dragging",2),p([F()],st.prototype,"filter",2),p([F()],st.prototype,"period",2),st=p([R("wcdcos-ledger")],st);export{st as Ledger};
