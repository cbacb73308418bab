import{a as Ts}from"./shared-9.js";import{b as Zt,d as Os}from"./shared-10.js";import{j as Is}from"./shared-11.js";import{a as Es}from"./shared-12.js";import{a as E}from"./shared-13.js";import{a as Ot}from"./shared-14.js";import{a as V,b as O,c as H,d as Cs,e as js,f as y,g as Ps,h as dt,i as Ct,j as bt,k as Y,l as jt,m as Z,n as Fs,q as kt,r as Ms,u as Vs,v as Hs,w as Ds,x as qs,y as Bs}from"./shared-15.js";import{a as q,b as ht}from"./shared-16.js";import{a as As,b as w,c as j,f as x,h as Ns,i as T,j as I}from"./shared-17.js";import{$a as gs,Bb as vs,Cb as $s,D as lt,Db as ys,Eb as L,Fb as mt,Gb as D,Hb as Et,Jb as k,N as hs,P as ds,Tb as X,Ub as ws,Vb as it,Wa as us,Wb as bs,Xb as ks,Yb as _s,Zb as xs,_b as Ss,a as u,ac as Rs,b as g,bc as U,c as v,e as n,eb as fs,ka as ps,lb as M,mb as a,n as cs,o as ls,qb as d,tb as N,ub as b,vb as P,x as ms,zb as J}from"./shared-18.js";var at={date_order:"How are its dates written?",sign:"How does it show purchases?",decimal_mark:"What marks its decimals?"},Fe={dmy:"Day first",mdy:"Month first",ymd:"Year first",purchases_negative:"As negative",purchases_positive:"As positive",".":"A point: 12.50",",":"A comma: 12,50"};function Qt(l,p){return a`<div class="samples small">${p.map(({date:t,description:s,amount:e,currency:i})=>a`<span class="muted">${x(l,t)}</span>
      <span class="clip">${s}</span>
      <span class="end">${j(l,Math.abs(Number(e)),i)} ${Number(e)<0?"out":"in"}</span>`)}</div>`}function pt(l,p,t){return a`<div class="ways">${Object.entries(p).map(([s,e])=>a`<div class="card stack tight">${t(s,Fe[s]??s)}${Qt(l,e)}</div>`)}</div>`}function Pt(l,{account:p,rows:t}){return a`<b>${p}</b> already has ${w(l,t,"row")} of this file, which would count twice.`}function Ft(l,p,t=!0){return a`<label>Account
      <input name="account" list="accounts" ?required=${t} maxlength="100" pattern="\\s*[^.\\s\\/\\\\][^\\/\\\\]*" title="A name without slashes" autocomplete="off" />
      <span class="muted small">${p}</span>
    </label>
    <datalist id="accounts">${l.map(s=>a`<option value=${s}></option>`)}</datalist>`}var ut=M`
  .ways { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr)); gap: 8px; }
  .ways > .card { padding: 12px; gap: 8px; }
  .ways button { align-self: start; }
  .ways label { flex-direction: row; align-items: center; gap: 8px; font-weight: 500; }
  .ways input { min-height: 0; }
  .samples { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 2px 12px; }
`;function Mt(l,p,t){let s=t??l.hass.config.currency,e=new Intl.DisplayNames(l.hass.locale.language,{type:"currency"});E(l,{title:`Currency of ${p}`,body:a`<label>Currency
      <select name="currency">
        ${Intl.supportedValuesOf("currency").map(i=>a`<option value=${i} ?selected=${i===s}>${i}: ${e.of(i)}</option>`)}
      </select>
      <span class="muted small">For the transactions whose statement names none. No amount is converted.</span>
    </label>`,confirm:"Save",submit:({currency:i})=>y(l.hass,"set_currency",{account:p,currency:i})})}function Gs(l,{name:p}){E(l,{title:`Rename ${p}`,body:a`<label>Name <input name="name" required maxlength="100" .value=${p} /></label>`,confirm:"Rename",submit:({name:t})=>y(l.hass,"rename_account",{account:p,name:t})})}function Ls(l,{name:p},t){E(l,{title:`Merge ${p}`,body:a`<label>Into <select name="into">${t.map(s=>a`<option value=${s}>${s}</option>`)}</select></label>
      <p>The two become one account. A transaction that both have counts once, with your notes from both.
        To part them again, move one's files to a new account.</p>`,confirm:"Merge",async submit({into:s}){let{repeats:e}=await y(l.hass,"merge_accounts",{account:p,into:s});mt(l,`Merged into ${s}. The two had ${w(l.hass,e,"transaction")} in common.`)}})}function Us(l,{name:p,feeds:t},s){E(l,{title:`Remove ${p}?`,body:a`<p>This deletes its ${w(l.hass,s,"transaction")} and its statement files.
      ${t.length?"Its bank's connection no longer adds to it.":d}
      Your notes come back if you import the same rows again.</p>`,confirm:"Remove",danger:!0,submit:()=>y(l.hass,"remove_account",{account:p})})}async function ts(l,p){let t=await y(l.hass,"remove_file",{path:p});return t.removed_transactions?`Removed, with ${w(l.hass,t.removed_transactions,"transaction")}.`:"Removed. No transaction went with it."}function Vt(l,{id:p,accounts:t}){let s=a`This deletes the file, and the transactions that no other file or connection lists.
    Your notes come back if you import the same rows again.`;E(l,{title:`Remove ${Y(p)}?`,body:a`<p>${t.length?s:"This deletes the file. Nothing was imported from it."}</p>`,confirm:"Remove",danger:!0,submit:async()=>mt(l,await ts(l,p))})}function Ys(l,{id:p},t){E(l,{title:`Move ${Y(p)}`,body:Ft(t,"Choose one, or name a new one. The file's transactions and your notes move along."),confirm:"Move",async submit({account:s}){let{problems:e,question:i,accounts:o}=await y(l.hass,"move_file",{path:p,account:s});mt(l,i?e[0]??"":`It is now in ${o.join(", ")||s}.`)}})}async function Ws(l,{id:p,folder:t}){let s=await y(l.hass,"preview_file",{path:p}),e=Object.entries(s.alternatives??{}),i=c=>s.read_as?.[c],o=c=>(h,f)=>a`<label><input type="radio" name=${c} value=${h} ?checked=${h===i(c)} />${f}</label>`,r=a`${e.map(([c,h])=>a`<p>${at[c]}</p>${pt(l.hass,h,o(c))}`)}
    <label style="flex-direction: row; gap: 8px"><input type="checkbox" name="alike" checked /> Also for the account's other files that had this question</label>`;E(l,{title:`How ${Y(p)} is read`,body:e.length?r:a`<p>${s.problems[0]??"This file can only be read in one way."}</p>`,confirm:e.length?"Read again":void 0,async submit({alike:c,...h}){let f=Object.entries(h).filter(([C,R])=>R!==i(C)),S={account:t,file:p,only_this_file:!c};f.length&&await y(l.hass,"settle_account",{...S,...Object.fromEntries(f)})}})}var gt,A,ss,Q,Ks,es,rt=class extends I{constructor(){super(...arguments);v(this,A);this.accounts=[];this.rights=new Set;v(this,gt,new k(this,O,async()=>{let[t,s]=await Promise.all([dt(this.hass,"statement_files","-last"),J(this.hass,"documents.sum",{...H,field:"amount",by:["account","currency"]})]);return{files:t,sums:s}}))}render(){let{value:t,error:s}=g(this,gt);if(!t)return U(s);let e=t.files.filter(({accounts:i})=>!i.length);return!this.accounts.length&&!e.length?a`<div class="card">${it(ls,"No accounts yet","An account is made by its first statement, or by a bank's connection.")}</div>`:a`<div class="stack">
      ${this.accounts.map(i=>n(this,A,Ks).call(this,i))}
      ${e.length?a`<section class="card list" aria-label="Not imported"><header><h3>Not imported</h3></header>${e.map(i=>n(this,A,es).call(this,i))}</section>`:d}
    </div>`}};gt=new WeakMap,A=new WeakSet,ss=function(){return this.accounts.filter(({removed:t})=>!t).map(({name:t})=>t)},Q=function(t,s,e,i=""){return this.rights.has(t)?a`<button class=${i} @click=${()=>this.attempt(async()=>e())}>${s}</button>`:d},Ks=function(t){let{id:s,name:e,feeds:i,removed:o}=t,r=g(this,gt).value?.sums.filter(({key:R})=>R.account===e)??[],c=g(this,gt).value?.files.filter(({accounts:R})=>R.includes(s))??[],h=r.reduce((R,It)=>R+It.count,0),f=g(this,A,ss).filter(R=>R!==e),S=[o?"Removed":w(this.hass,h,"transaction"),...r.map(({key:R})=>R.currency??"no currency"),i.length&&"connected to its bank"],C=o?n(this,A,Q).call(this,"restore_account","Restore",()=>y(this.hass,"restore_account",{account:e})):[a`<button @click=${()=>L(this,"show",{...Z,account:e})}>Show</button>`,n(this,A,Q).call(this,"rename_account","Rename",()=>Gs(this,t)),n(this,A,Q).call(this,"set_currency","Currency",()=>Mt(this,e,t.currency??r[0]?.key.currency)),f.length?n(this,A,Q).call(this,"merge_accounts","Merge",()=>Ls(this,t,f)):d,n(this,A,Q).call(this,"remove_account","Remove account",()=>Us(this,t,h),"danger")];return a`<section class="card list" aria-label=${e}>
      <header class="row wrap">
        <div class="grow"><h3>${e}</h3><p class="muted small">${S.filter(Boolean).join(" \xB7 ")}</p></div>
        ${C}
      </header>
      ${c.map(R=>n(this,A,es).call(this,R))}
    </section>`},es=function(t){let{id:s,rows:e,first:i,last:o,gone:r,problems:c,skipped:h=[]}=t,f=[e&&w(this.hass,e,"row"),i&&o&&`${x(this.hass,i)} to ${x(this.hass,o)}`,r&&"the file has been deleted"],S=(R,It)=>It.length?a`<details class="small" ?open=${!e}><summary>${R}</summary><ul>${It.map(Pe=>a`<li>${Pe}</li>`)}</ul></details>`:d,C=e&&!r&&t.folder&&this.rights.has("preview_file");return a`<div class="item wrap">
      <div class="grow">
        <p>${t.accounts.length?Y(s):s.replace("statements/","")}</p>
        <p class="muted small">${f.filter(Boolean).join(" \xB7 ")}</p>
        ${S(w(this.hass,c.length,"problem"),c)}${S("Lines that moved no money",h)}
      </div>
      ${C?n(this,A,Q).call(this,"settle_account","Read again",()=>Ws(this,t)):d}
      ${r?d:n(this,A,Q).call(this,"move_file","Move",()=>Ys(this,t,g(this,A,ss)))}
      ${n(this,A,Q).call(this,"remove_file","Remove file",()=>Vt(this,t),"danger")}
    </div>`},rt.styles=[T,ut,M`
      .list > * > .grow { flex-basis: 220px; }
      .item > button:not(:hover) { background: none; }
    `],u([b({attribute:!1})],rt.prototype,"accounts",2),u([b({attribute:!1})],rt.prototype,"rights",2),rt=u([N("wcdcos-accounts")],rt);var is={scope:V,collection:"statement_files",where:{question:{in:[...Object.keys(at),"repeats"]},folder:{ne:null}}},Ht,B,_t,zs,Js,nt=class extends I{constructor(){super(...arguments);v(this,B);this.rights=new Set;this.busy=!1;v(this,Ht,new k(this,O,async()=>{let[t,s]=await Promise.all([q(this.hass,is),J(this.hass,"documents.sum",{...H,field:"amount",by:["account"],where:{currency:null}})]);return{files:t.documents,accounts:s.map(({key:e})=>e.account??"")}}))}render(){let{files:t=[],accounts:s=[]}=g(this,Ht).value??{};return this.toggleAttribute("empty",!t.length&&!s.length),a`<div class="stack">${t.map(e=>n(this,B,zs).call(this,e))}${s.map(e=>n(this,B,Js).call(this,e))}</div>`}};Ht=new WeakMap,B=new WeakSet,_t=function(t,s,e,i=""){let o=async()=>{this.busy=!0,await this.attempt(()=>y(this.hass,t,e)),this.busy=!1};return this.rights.has(t)?a`<button class=${i} ?disabled=${this.busy} @click=${o}>${s}</button>`:d},zs=function(t){let{id:s,repeats:e}=t,i=t.question??"",o=s.split("/")[1],c=t.samples&&Object.keys(t.samples).length?t.samples:Object.fromEntries(t.choices.map(f=>[f,[]])),h=(f,S)=>n(this,B,_t).call(this,"settle_account",S,{account:o,file:s,[i]:f});return a`<div class="alert waiting stack" role="group" aria-label=${s}>
      <div class="row wrap">
        <p class="grow"><b>${Y(s)}</b> for ${o} ${t.accounts.length?"has to be read again":"was not imported yet"}.
          ${e?Pt(this.hass,e):at[i]}</p>
        ${e&&n(this,B,_t).call(this,"move_file",`Move it to ${e.account}`,{path:s,account:e.account})}
        ${e&&n(this,B,_t).call(this,"import_file","Import anyway",{path:s,allow_repeats:!0})}
        ${this.rights.has("remove_file")?a`<button class="danger" ?disabled=${this.busy} @click=${()=>Vt(this,t)}>Discard</button>`:d}
      </div>
      ${!e&&c&&this.rights.has("settle_account")?pt(this.hass,c,h):d}
    </div>`},Js=function(t){let{currency:s}=this.hass.config,e=this.rights.has("set_currency");return a`<div class="alert waiting row wrap" role="group" aria-label=${t}>
      <p class="grow"><b>${t}</b> names no currency, so it is added up apart. ${e?"Which is it in?":""}</p>
      ${s&&n(this,B,_t).call(this,"set_currency",s,{account:t,currency:s},"primary")}
      ${e?a`<button ?disabled=${this.busy} @click=${()=>Mt(this,t)}>Another…</button>`:d}
    </div>`},nt.styles=[T,ut,M`
      :host([empty]) { display: none; }
      .grow { flex-basis: 240px; }
    `],u([b({attribute:!1})],nt.prototype,"rights",2),u([P()],nt.prototype,"busy",2),nt=u([N("wcdcos-ledger-questions")],nt);var Dt,qt,Xs,xt=class extends I{constructor(){super(...arguments);v(this,qt);v(this,Dt,new k(this,O,()=>dt(this.hass,"recurring","next_date")))}render(){let{value:t,error:s}=g(this,Dt);return t?a`<div class="card list">
      ${t.length?t.map(i=>n(this,qt,Xs).call(this,i)):it(cs,"No recurring charges","A charge shows here once it has come three times at a steady interval, or twice a year apart.")}
    </div>`:U(s)}};Dt=new WeakMap,qt=new WeakSet,Xs=function({shop:t,account:s,amount:e,currency:i,every:o,varies:r,next_date:c,price_rise:h}){let f={...Z,account:s,bar:{title:t,where:{shop:t}}};return a`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>L(this,"show",f)}>${t}</button>
        <div class="muted small">Every ${o}, from ${s}</div>
        ${h?a`<span class="badge waiting">Up from ${j(this.hass,h.from,i)} on ${x(this.hass,h.date)}</span>`:d}
      </div>
      <div class="end">
        <div>${r?"Last ":""}${j(this.hass,e,i)}</div>
        <div class="muted small">Next expected ${x(this.hass,c)}</div>
      </div>
    </div>`},xt.styles=T,xt=u([N("wcdcos-recurring")],xt);var Bt,Gt,Lt,Ut,Zs,ft=class extends I{constructor(){super(...arguments);v(this,Ut);this.rights=new Set;v(this,Bt,new k(this,["jobs"],async()=>(await J(this.hass,"jobs.list",{function:"accounting.sync",limit:1})).jobs[0]));v(this,Gt,new k(this,O,()=>ht(this.hass,{scope:V,collection:"state",id:"last_sync"})));v(this,Lt,new k(this,O,()=>q(this.hass,is)))}render(){let[t,s]=[g(this,Bt).value,g(this,Gt).value],e=g(this,Lt).value?.documents??[],i=s?.problems.filter(({source:c})=>!e.some(({id:h})=>h===c))??[],o=t&&a`<a href=${D("jobs","run",t.job_id)}>See the run</a>`,r=t&&!t.finished_at;return a`<div class="stack">
      ${r?a`<div class="alert running stack tight" role="status">
              <p>Syncing. ${o}</p>${t.progress&&Is(t.progress.done,t.progress.total)}
            </div>`:s&&a`<p class="muted small">Synced at ${Ns(this.hass,s.finished_at)}${s.new_transactions?`: ${w(this.hass,s.new_transactions,"new transaction")}`:""}. ${o}</p>`}
      ${t?.state==="failed"?a`<div class="alert failed">The sync failed: ${t.error?.message} ${o}</div>`:d}
      ${i.length?a`<details class="alert waiting" ?open=${i.length<3}>
              <summary>${w(this.hass,i.length,"problem")} in the last sync</summary>
              <ul>${i.map(({source:c,message:h})=>a`<li><b>${c}</b>: ${h} ${n(this,Ut,Zs).call(this,c)}</li>`)}</ul>
            </details>`:d}
    </div>`}};Bt=new WeakMap,Gt=new WeakMap,Lt=new WeakMap,Ut=new WeakSet,Zs=function(t){return!t.startsWith("mail/")||!this.rights.has("remove_file")?d:a`<button class="danger" @click=${()=>E(this,{title:`Remove ${Y(t)}?`,body:a`<p>This deletes the file, and the receipts that only it gave. Those that you have confirmed stay.</p>`,confirm:"Remove",danger:!0,submit:()=>y(this.hass,"remove_file",{path:t})})}>Remove file</button>`},ft.styles=T,u([b({attribute:!1})],ft.prototype,"rights",2),ft=u([N("wcdcos-sync-status")],ft);var te=["date","account","amount","currency","description","shop","status","summary","items","note","receipts","id","category","counts_as"];function Qs(l){return`${te.map(t=>{let s=[l[t]??""].flat().join("; ");return`"${t!=="amount"&&/^\s*[=+\-@]/.test(s)?"'":""}${s.replaceAll('"','""')}"`}).join(",")}\r
`}function Me({transfer:l,refund:p,amount:t}){return l||p?l?"transfer":"refund":t.startsWith("-")?"spending":"income"}async function se(l,p){let t={...await kt(l,p),order_by:"date",limit:1e3},s=["\uFEFF",Qs(Object.fromEntries(te.map(o=>[o,o])))],e;do{let o=await q(l,{...t,cursor:e});s.push(...o.documents.map(r=>Qs({...r,counts_as:Me(r)}))),e=o.cursor??void 0}while(e);let i=URL.createObjectURL(new Blob(s,{type:"text/csv"}));Object.assign(document.createElement("a"),{href:i,download:"transactions.csv"}).click(),setTimeout(()=>URL.revokeObjectURL(i),6e4)}var Ve=3,Yt,St,vt,ee,ie,tt=class extends I{constructor(){super(...arguments);v(this,vt);this.near="";this.transactionId="";this.search="";this.picked="";v(this,Yt,new k(this,[],async()=>{let t={receipt_ids:{contains:this.picked},id:{ne:this.transactionId}};return this.picked?(await q(this.hass,{...H,where:t,limit:5})).documents:[]},()=>this.picked));v(this,St,new k(this,[],()=>n(this,vt,ee).call(this),()=>this.search))}render(){let t=g(this,St).value?.documents??[];return a`<div class="stack">
      <div class="row">${xs("Search receipts",s=>{this.search=s})}</div>
      ${U(g(this,St).error)}
      <div class="card list" style="height: 320px; overflow: auto">
        ${Ot(t,({id:s})=>s,s=>a`<label class="item">
            <input type="radio" name="receipt" @change=${()=>n(this,vt,ie).call(this,s.id)} />
            <div class="grow"><div class="clip">${s.merchant}</div><div class="clip muted small">${s.subject}</div></div>
            <div class="end">
              ${s.total&&j(this.hass,s.total,s.currency)}
              <div class="muted small">${s.date&&x(this.hass,s.date)}</div>
            </div>
          </label>`)}
        ${t.length?"":a`<p class="padded muted">No receipt was found. Upload it first, or try other words.</p>`}
      </div>
      ${g(this,Yt).value?.map(s=>a`<p class="alert waiting" role="status">
          This receipt is on <b>${s.shop}</b>, ${j(this.hass,s.amount,s.currency)}, ${x(this.hass,s.date)}.
          ${s.confirmed?"You confirmed it there, so it stays there too.":"Linking takes it from there, unless it covers both."}
        </p>`)}
    </div>`}};Yt=new WeakMap,St=new WeakMap,vt=new WeakSet,ee=function(){let t=new Date(Date.parse(this.near)+Ve*864e5).toISOString().slice(0,10),s=this.search?{search:this.search}:{where:{date:{lte:t}}};return q(this.hass,{scope:V,collection:"receipts",...s,order_by:"-date",limit:30})},ie=function(t){this.picked=t,L(this,"pick",t)},tt.styles=T,u([b()],tt.prototype,"near",2),u([b()],tt.prototype,"transactionId",2),u([P()],tt.prototype,"search",2),u([P()],tt.prototype,"picked",2),tt=u([N("wcdcos-receipt-picker")],tt);var ct,$,ae,as,re,ne,ot,oe,ce,le,me,he,de,pe,st=class extends I{constructor(){super(...arguments);v(this,$);this.transactionId="";this.back="";this.rights=new Set;this.busy=!1;v(this,ct,new k(this,O,()=>n(this,$,ae).call(this),()=>this.transactionId))}render(){if(!g(this,ct).value)return U(g(this,ct).error);let{row:t,other:s,receipts:e}=g(this,ct).value,i=this.back&&a`<a class="button round" href=${this.back} aria-label="Back to the list">${X(lt)}</a>`;if(!t)return a`<div class="card padded row"><p class="grow">This transaction is no longer in the ledger.</p>${i}</div>`;let o=r=>a`<ul>${r.map(c=>a`<li>${c}</li>`)}</ul>`;return a`<div class="card padded stack">
      <div class="row">
        <h3 class="grow">${t.shop}</h3>
        <h2 class="end">${j(this.hass,t.amount,t.currency)}</h2>
        ${i}
      </div>
      ${_s({Date:`${x(this.hass,t.date)}${t.hold?", not yet booked":""}`,Account:t.account,"Bank's text":t.description,Category:n(this,$,as).call(this,t)&&bt(t.category??"other"),"Counts as":n(this,$,re).call(this,t,s),Bought:t.summary,Note:t.note,Status:a`${jt(t)} ${t.confirmed?"confirmed":""}`})}
      ${t.reasons?.length?ks("Why this receipt",o(t.reasons)):d}
      <div class="row wrap">${n(this,$,ne).call(this,t)}</div>
      ${e.map(({receipt:r,text:c})=>r&&n(this,$,he).call(this,r,c))}
    </div>`}};ct=new WeakMap,$=new WeakSet,ae=async function(){let t=(o,r)=>ht(this.hass,{...o,id:r}),s=await t(H,this.transactionId)??await t(Cs,this.transactionId),e=s?.transfer_with?await t(H,s.transfer_with):null,i=(s?.receipt_ids??[]).map(async o=>{let[r,c]=await Promise.all([ht(this.hass,{scope:V,collection:"receipts",id:o}),ht(this.hass,{scope:V,collection:"receipt_texts",id:o})]);return{receipt:r,text:c?.text}});return{row:s,other:e,receipts:await Promise.all(i)}},as=function(t){return!t.transfer&&(Number(t.amount)<0||!!t.refund)},re=function(t,s){if(t.removed)return`Nothing: you ${t.removed} it`;if(t.refund)return"A refund, which lowers what you spent";if(!t.transfer)return"";let e=s&&a` ${Number(t.amount)<0?"to":"from"} <a href=${D("ledger","transactions",s.id)}>${s.account}</a>`;return a`A transfer${e}, neither spent nor received`},ne=function(t){let s=this.busy||t.id!==this.transactionId,e=(r,c,h,f="")=>this.rights.has(r)?a`<button class=${f} ?disabled=${s} @click=${h}>${c}</button>`:d,i=(r,c,h={},f="")=>e(r,c,()=>n(this,$,oe).call(this,t,r,h),f);if(t.removed)return i("edit_transaction","Restore",{restore:!0},"primary");let o=t.note||t.confirmed||t.rejected?.length||Object.keys(t.edits).length;return[t.status==="suggested"&&i("confirm_match","Confirm",{},"primary"),t.receipt_ids?.length&&i("reject_match","Wrong receipt",{},"danger"),e("link_receipt","Choose receipt",()=>n(this,$,de).call(this,t)),e("edit_transaction","Edit",()=>n(this,$,pe).call(this,t)),n(this,$,as).call(this,t)&&e("set_category","Category",()=>this.attempt(()=>n(this,$,ce).call(this,t))),i("mark_transfer",t.transfer?"Not a transfer":"Mark as transfer",{transfer:!t.transfer}),Number(t.amount)>0&&!t.transfer&&i("mark_refund",t.refund?"Not a refund":"Mark as refund",{refund:!t.refund}),o&&e("edit_transaction","Reset",()=>n(this,$,le).call(this,t)),e("edit_transaction","Delete",()=>n(this,$,me).call(this,t),"danger")].map(r=>r||d)},ot=async function(t,s){let e=await y(this.hass,t,s);return await g(this,ct).refresh(),e},oe=async function(t,s,e){this.busy=!0;let i=await this.attempt(()=>n(this,$,ot).call(this,s,{transaction_id:t.id,...e}));this.busy=!1,i&&s.endsWith("_match")&&t.id===this.transactionId&&L(this,"reviewed")},ce=async function(t){let s=await Ct(this.hass);E(this,{title:"Category",body:a`<label>Category <select name="category">
          <option value="">Let the ledger choose</option>
          ${s.map(e=>a`<option value=${e} ?selected=${e===t.category}>${bt(e)}</option>`)}
        </select></label>
        <label>Or a new one <input name="own" maxlength="40" autocomplete="off" /></label>
        <label style="flex-direction: row; gap: 8px">
          <input type="checkbox" name="all" ?checked=${!t.edits.category} /> For everything at ${t.shop}, also in future
        </label>`,confirm:"Save",submit:async({category:e,own:i,all:o})=>{let r={transaction_id:t.id,category:i?.trim()||e};await n(this,$,ot).call(this,"set_category",{...r,only_this:!o})}})},le=function(t){E(this,{title:"Reset this transaction?",body:a`<p>Your note, edits and choice of receipt are forgotten, and it shows what the bank said.</p>`,confirm:"Reset",danger:!0,submit:()=>n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,reset:!0})})},me=function(t){E(this,{title:"Delete this transaction?",body:a`<p>It stops counting, and no import brings it back. To restore it, choose “Deleted” in the list's filter.</p>`,confirm:"Delete",danger:!0,submit:()=>n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,delete:!0})})},he=function(t,s){let e=(i,o)=>a`<div class="row"><p class="grow">${i}</p><span class="end">${o&&j(this.hass,o,t.currency)}</span></div>`;return a`<article class="card padded stack" aria-label="Receipt">
      <div class="row">
        <span class="muted">${X(ds)}</span>
        <div class="grow">
          <p><b>${t.subject}</b></p>
          <p class="muted small">${t.sender}${t.date&&` \xB7 ${x(this.hass,t.date)}`}</p>
        </div>
      </div>
      <div>
        ${t.items.map(({name:i,quantity:o,amount:r})=>e(o>1?`${o} \xD7 ${i}`:i,r))}
        ${t.total&&a`<b>${e("Total",t.total)}</b>`}
      </div>
      ${s&&bs(s)}
    </article>`},de=function(t){let s;E(this,{title:"Choose a receipt",body:a`<wcdcos-receipt-picker .hass=${this.hass} .near=${t.date} .transactionId=${t.id}
        @pick=${({detail:e})=>{s=e}}></wcdcos-receipt-picker>`,confirm:"Link",submit:async()=>{if(!s)throw new Error("Choose a receipt from the list.");let e={transaction_id:t.id,receipt:s},o=(await n(this,$,ot).call(this,"link_receipt",e)).taken_from.map(r=>`${r.shop}, ${x(this.hass,r.date)}`);o.length&&mt(this,`The receipt was taken from ${o.join(" and ")}.`)}})},pe=function(t){let s={merchant:t.shop,summary:t.summary??"",note:t.note??""},e=(i,o)=>a`<label>${o} <input name=${i} .value=${s[i]??""} /></label>`;E(this,{title:"Edit transaction",body:a`${e("merchant","Shop")}${e("summary","What was bought")}${e("note","Note")}`,confirm:"Save",submit:async i=>{let o=Object.entries(i).filter(([r,c])=>c!==s[r]?.replace(/[\r\n]/g,""));o.length&&await n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,...Object.fromEntries(o)})}})},st.styles=T,u([b()],st.prototype,"transactionId",2),u([b()],st.prototype,"back",2),u([b({attribute:!1})],st.prototype,"rights",2),u([P()],st.prototype,"busy",2),st=u([N("wcdcos-transaction")],st);var ue="Search shops, items, notes and amounts",yt,Rt,At,Nt,_,$t,ge,fe,ve,$e,ye,we,be,W=class extends I{constructor(){super(...arguments);v(this,_);this.page="transactions";this.accounts=[];this.rights=new Set;this.filter=Z;v(this,yt,new Ts(this));v(this,Rt,new k(this,O,()=>Promise.all([Ms(this.hass),Ct(this.hass)])));v(this,At,new k(this,O,()=>n(this,_,ge).call(this),()=>g(this,yt).at(g(this,_,$t))));v(this,Nt,new k(this,O,()=>n(this,_,fe).call(this),()=>g(this,_,$t)))}render(){let t=g(this,At).value,s=t?.documents??[],e=this.chosen??s[0]?.id;return a`<div class="stack">
      ${this.page==="review"?d:n(this,_,ve).call(this)}
      ${U(g(this,At).error??g(this,Nt).error)}
      ${t&&a`<div class=${e?"columns":""}>
          <div class="card list ${this.chosen?"beside":""}">
            ${s.length?n(this,_,$e).call(this,t.total??0):n(this,_,we).call(this)}
            ${Ot(s,({id:i})=>i,i=>n(this,_,ye).call(this,i,i.id===e))}
            ${g(this,yt).render(t.cursor)}
          </div>
          ${e&&a`<wcdcos-transaction class=${this.chosen?"":"beside"} .hass=${this.hass} .transactionId=${e} .rights=${this.rights}
              .back=${this.chosen?D("ledger",this.page):""} @reviewed=${()=>n(this,_,be).call(this,s,e)}></wcdcos-transaction>`}
        </div>`}
    </div>`}};yt=new WeakMap,Rt=new WeakMap,At=new WeakMap,Nt=new WeakMap,_=new WeakSet,$t=function(){return this.page==="review"?{...Z,kind:"suggested"}:this.filter},ge=async function(){let{cursor:t,...s}=g(this,yt).at(g(this,_,$t)),e=await kt(this.hass,s);return q(this.hass,{...e,cursor:t,order_by:"-date",limit:50,with_total:!0})},fe=async function(){let t=g(this,_,$t),e=this.page!=="review"&&t.kind!=="deleted"?await Hs(this.hass,await kt(this.hass,t)):[];return{of:JSON.stringify(t),units:e}},ve=function(){let{filter:t}=this,[s=[],e=[]]=g(this,Rt).value??[],i=c=>L(this,"filter",{...t,...c}),o=(c,h,f,S)=>Ss(c,[["",f],...S],t[h],C=>i({[h]:C})),r=Object.entries({...js,...Fs});return a`<div class="row wrap ${this.chosen?"beside":""}">
      <input class="search" type="search" placeholder=${ue} aria-label=${ue} .defaultValue=${t.search}
        @input=${({target:c})=>i({search:c.value.trim()})} />
      ${Vs(this.hass,s,t.period,c=>i({period:c}))}
      ${o("Account","account","All accounts",this.accounts.map(c=>[c,c]))}
      ${o("Category","category","All categories",e.map(c=>[c,bt(c)]))}
      ${o("Status","kind","Any status",r.map(([c,{title:h}])=>[c,h]))}
      ${t.bar&&a`<button class="chip" aria-pressed="true" title="Show the others too" @click=${()=>i({bar:void 0})}>
          <span class="clip">${t.bar.title}</span>${X(lt)}</button>`}
      <button @click=${()=>this.attempt(()=>se(this.hass,t))}>${X(hs)}Export</button>
    </div>`},$e=function(t){let s=g(this,Nt).value,e=s?.of===JSON.stringify(g(this,_,$t))?s.units:[],i=(o,r)=>{let c=e.flatMap(({currency:h,account:f,sums:S})=>{let C=Bs(S,r);return C?j(this.hass,C,h??`(${f})`):[]});return c.length?a`<span><span class="muted">${o}</span> ${c.join(" + ")}</span>`:d};return a`<header class="row wrap sum">
      <span class="grow muted">${w(this.hass,t,"transaction")}</span>
      ${i("Spent",Ds)}${i("Received",qs)}
    </header>`},ye=function(t,s){let e=t.edits.summary?t.summary:t.items?.join(", ")||t.summary,i=t.transfer?"Transfer":t.refund&&"Refund";return a`<div class="item">
      <div class="grow">
        <a class="cover clip" href=${D("ledger",this.page,t.id)} aria-current=${s}>${t.shop}</a>
        <div class="clip muted small">${e||(t.description===t.shop?t.account:t.description)}</div>
      </div>
      ${i?a`<span class="badge">${i}</span>`:d}
      <span class=${t.status==="suggested"?"":"roomy"}>${t.status==="unmatched"||this.page==="review"?d:jt(t)}</span>
      <div class="end" style="min-width: 84px">
        <div class=${t.transfer?"muted":Number(t.amount)>0?"income":""}>${j(this.hass,t.amount,t.currency)}</div>
        <div class="muted small">${x(this.hass,t.date)}</div>
      </div>
    </div>`},we=function(){if(this.page==="review")return it(ms,"Nothing to review","When a receipt only probably belongs to a transaction, it waits here for you.");if(g(this,Rt).value?.[0].length||this.filter.kind)return it(ps,"No such transactions","Try other words or another filter.");let t=a`Drop a bank statement (CSV, Excel, PDF, OFX, QIF, CAMT or MT940) and your receipts (.eml, .mbox or PDF) on this page,
      or <a href=${ys}>connect a bank and a mailbox</a>.`;return it(gs,"No transactions yet",this.rights.has("upload")?t:"An administrator can add them.")},be=function(t,s){if(this.page!=="review")return;let e=t[t.findIndex(({id:i})=>i===s)+1];Et(e?D("ledger","review",e.id):D("ledger","review"),!0)},W.styles=[T,M`
      .income { color: var(--success-color); }
      .sum { gap: 2px 16px; }
      .sum .grow { flex-basis: 110px; }
      .chip, select { max-width: 100%; }
      @container (min-width: 861px) {
        wcdcos-transaction { position: sticky; top: 8px; max-height: calc(100dvh - 80px); overflow: auto; }
      }
    `],u([b()],W.prototype,"page",2),u([b()],W.prototype,"chosen",2),u([b({attribute:!1})],W.prototype,"accounts",2),u([b({attribute:!1})],W.prototype,"rights",2),u([b({attribute:!1})],W.prototype,"filter",2),W=u([N("wcdcos-transactions")],W);var ke=/\.(eml|mbox|json|jpe?g|png|webp|heic)$/i,He=/\.(pdf|zip|csv|xml)$/i,De=/order|invoice|receipt|rechnung|factu|^(?!.*(statement|auszug|relev|afschrift)).*\.pdf$/i,m,_e,xe,Se,ns,z,Wt,Kt,zt,Re,Ae,G,Ne,Te,Ie,Ee,K=class extends I{constructor(){super(...arguments);v(this,m);this.accounts=[];this.staged=[];this.mail=[];this.outcomes=[];this.doing=""}add(t){let s=t.filter(({name:r})=>He.test(r)),e=t.filter(r=>!s.includes(r)),i=r=>a`<div class="row"><span class="grow clip">${r.name}</span>
      <select name="kind ${t.indexOf(r)}" aria-label=${r.name}>
        <option value="statement">Bank statement</option>
        <option value="mail" ?selected=${De.test(r.name)}>Receipt or orders</option>
      </select></div>`,o=e.length>5?` and ${e.length-5} more`:"";E(this,{title:"Add to the ledger",body:a`${t.every(({name:r})=>ke.test(r))?d:Ft(this.accounts,"For statements: choose one, or name a new one. You see a preview first.",!1)}
        ${e.length?a`<p>${e.slice(0,5).map(({name:r})=>r).join(", ")}${o}</p>`:d}
        ${s.map(i)}`,confirm:"Upload",submit:async r=>{let c=t.filter((S,C)=>ke.test(S.name)||r[`kind ${C}`]==="mail"),h=t.filter(S=>!c.includes(S)),f=r.account?.trim()??"";if(h.length&&!f)throw new Error("Name the account that the statement is of.");n(this,m,_e).call(this,h,f,c)}})}render(){let{staged:t,outcomes:s,doing:e}=this,i=t.filter(({preview:r})=>r.rows&&!r.repeats?.length),o=async()=>{for(let r of i)await n(this,m,zt).call(this,r)};return this.toggleAttribute("empty",!t.length&&!this.mail.length&&!s.length&&!e),a`<div class="stack">
      ${s.map(r=>n(this,m,Ne).call(this,r))}
      ${e?a`<p class="alert running" role="status">${e}</p>`:d}
      ${i.length>1?a`<div>${n(this,m,G).call(this,`Import ${i.length} files`,o,"primary")}</div>`:d}
      ${t.map(r=>n(this,m,Te).call(this,r))}
      ${this.mail.map(r=>n(this,m,Ie).call(this,r))}
    </div>`}};m=new WeakSet,_e=async function(t,s,e){this.outcomes=[];for(let r of t)await n(this,m,z).call(this,r.name,"Reading",async()=>{let c=await Zt(this.hass,V,"uploads",r),h=await y(this.hass,"preview_file",{path:c,account:s});this.staged=[...this.staged,{name:r.name,path:c,account:s,answers:{},preview:h}]});let i=[];for(let r of e)await n(this,m,z).call(this,r.name,"Uploading",async()=>i.push(await Zt(this.hass,V,"uploads",r)));if(!i.length)return;let o=e.length>1?w(this.hass,i.length,"file"):e[0]?.name??"";await n(this,m,z).call(this,o,"Reading",async()=>{let r=await y(this.hass,"preview_receipts",{paths:i});this.mail=[...this.mail,{name:o,paths:i,...r}]})},xe=function(t){return n(this,m,z).call(this,t.name,"Importing",async()=>{let s=await y(this.hass,"import_receipts",{paths:t.paths}),e=w(this.hass,s.new_receipts,"new receipt");this.mail=this.mail.filter(i=>i!==t),n(this,m,Wt).call(this,{name:t.name,text:`${e}. ${w(this.hass,s.annotated,"transaction")} got a receipt.`,problems:s.problems,undo:async()=>`Removed, with ${w(this.hass,await n(this,m,ns).call(this,s.paths),"receipt")}.`})})},Se=function(t){return n(this,m,z).call(this,t.name,"Discarding",async()=>{await n(this,m,ns).call(this,t.paths),this.mail=this.mail.filter(s=>s!==t)})},ns=async function(t){let s=0;for(let e of t){let i=await y(this.hass,"remove_file",{path:e});s+=i.removed_receipts??0}return s},z=async function(t,s,e){this.doing=`${s} ${t}\u2026`;try{await e()}catch(i){n(this,m,Wt).call(this,{name:t,text:"That did not work.",problems:[$s(i)]})}this.doing=""},Wt=function(t){this.outcomes=[...this.outcomes,t]},Kt=function(t,s){return n(this,m,z).call(this,t.name,"Reading",async()=>{let{path:e,account:i,answers:o}={...t,...s},r=await y(this.hass,"preview_file",{path:e,account:i,...o});this.staged=this.staged.map(c=>c===t?{...t,...s,preview:r}:c)})},zt=function(t){return n(this,m,z).call(this,t.name,"Importing",async()=>{let{name:s,path:e,account:i,answers:o,preview:r}=t,c={path:e,account:i,...o,allow_repeats:!!r.repeats?.length},h=await y(this.hass,"import_file",c),f=h.rows-h.new_transactions,S=`${w(this.hass,h.new_transactions,"new transaction")} in ${r.accounts?.join(", ")}.`,C=h.question?"Not imported yet.":`${S}${f>0?` It had ${w(this.hass,f,"row")} already.`:""}`;this.staged=this.staged.filter(R=>R!==t),n(this,m,Wt).call(this,{name:s,text:C,problems:h.problems,undo:()=>ts(this,h.path)})})},Re=function(t){return n(this,m,z).call(this,t.name,"Discarding",async()=>{await y(this.hass,"remove_file",{path:t.path}),this.staged=this.staged.filter(s=>s!==t)})},Ae=function(t,s){return n(this,m,z).call(this,t.name,"Removing",async()=>{let e={name:t.name,text:await s(),problems:[]};this.outcomes=this.outcomes.map(i=>i===t?e:i)})},G=function(t,s,e=""){return a`<button class=${e} ?disabled=${!!this.doing} @click=${s}>${t}</button>`},Ne=function(t){let{name:s,text:e,problems:i,undo:o}=t;return a`<div class="alert row ${i.length?"waiting":"succeeded"}" role="status">
      <div class="grow"><p><b>${s}</b>: ${e}</p>${rs(i)}</div>
      ${o&&n(this,m,G).call(this,"Undo",()=>n(this,m,Ae).call(this,t,o))}
      ${ws(lt,"Dismiss",()=>{this.outcomes=this.outcomes.filter(r=>r!==t)})}
    </div>`},Te=function(t){let{question:s,samples:e,rows:i,problems:o,repeats:r=[]}=t.preview,c=(h,f)=>n(this,m,G).call(this,f,()=>n(this,m,Kt).call(this,t,{answers:{...t.answers,[s??""]:h}}));return a`<section class="card padded stack" aria-label="Preview of ${t.name}">
      <h3>${t.name} <span class="muted">for ${t.preview.accounts?.join(", ")||t.account}, not imported yet</span></h3>
      ${s&&e?a`<p>${at[s]}</p>${pt(this.hass,e,c)}`:d}
      ${i===void 0?d:n(this,m,Ee).call(this,t.preview)}
      ${o.length&&!e?a`<div class="alert ${i?"waiting":"failed"}">${rs(o)}</div>`:d}
      ${r.map(h=>a`<div class="alert waiting row wrap"><p class="grow">${Pt(this.hass,h)}</p>
          ${n(this,m,G).call(this,`Put it in ${h.account}`,()=>n(this,m,Kt).call(this,t,{account:h.account}),"primary")}</div>`)}
      <div class="row wrap">
        ${i?n(this,m,G).call(this,r.length?"Import anyway":"Import",()=>n(this,m,zt).call(this,t),r.length?"":"primary"):d}
        ${s&&!e?n(this,m,G).call(this,"Keep it until that is set",()=>n(this,m,zt).call(this,t)):d}
        ${Object.keys(t.answers).length?n(this,m,G).call(this,"Answer again",()=>n(this,m,Kt).call(this,t,{answers:{}})):d}
        ${n(this,m,G).call(this,"Discard",()=>n(this,m,Re).call(this,t),"danger")}
      </div>
    </section>`},Ie=function(t){let{name:s,receipts:e,new_receipts:i,scans:o,sample:r,problems:c}=t,h=({date:f,merchant:S,total:C,currency:R})=>a`<span class="muted">${f&&x(this.hass,f)}</span>
        <span class="clip">${S}</span>
        <span class="end">${C&&j(this.hass,C,R)}</span>`;return a`<section class="card padded stack" aria-label="Preview of ${s}">
      <h3>${s} <span class="muted">not imported yet</span></h3>
      <p><b>${w(this.hass,i,"new receipt")}</b> of ${e} found.
        ${o?`Your model is to read ${w(this.hass,o,"picture")}.`:d}</p>
      ${r.length?a`<div class="samples small">${r.map(h)}</div>`:d}
      ${c.length?a`<div class="alert waiting">${rs(c)}</div>`:d}
      <div class="row wrap">
        ${n(this,m,G).call(this,"Import",()=>n(this,m,xe).call(this,t),"primary")}
        ${n(this,m,G).call(this,"Discard",()=>n(this,m,Se).call(this,t),"danger")}
      </div>
    </section>`},Ee=function({rows:t=0,new_transactions:s=0,first:e,last:i,currencies:o=[],...r}){if(!e||!i)return a`<p>It holds no transactions.</p>`;let c=(h="0")=>j(this.hass,h,o[0]);return a`<p><b>${w(this.hass,s,"new transaction")}</b> of ${w(this.hass,t,"row")},
        ${x(this.hass,e)} to ${x(this.hass,i)}.
        ${o.length>1?d:`All rows: ${c(r.money_out)} out, ${c(r.money_in)} in.`}</p>
      ${Qt(this.hass,r.sample??[])}`},K.styles=[T,ut,M`
      /* Its dialog has to show even then. */
      :host([empty]) { position: absolute; }
      section > .samples { max-width: 560px; }
      .wrap > .grow { flex-basis: 240px; }
      h3 span { font-weight: 400; }
    `],u([b({attribute:!1})],K.prototype,"accounts",2),u([P()],K.prototype,"staged",2),u([P()],K.prototype,"mail",2),u([P()],K.prototype,"outcomes",2),u([P()],K.prototype,"doing",2),K=u([N("wcdcos-uploads")],K);function rs(l){return l.length?a`<ul>${l.map(p=>a`<li>${p}</li>`)}</ul>`:d}var qe=new Set,Xt,wt,Tt,F,Oe,Ce,je,Jt,os,et=class extends I{constructor(){super(...arguments);v(this,F);this.path=[];this.dragging=!1;this.filter=Z;v(this,Xt,new k(this,O,()=>J(this.hass,"documents.count",{...H,where:{status:"suggested"}})));v(this,wt,new k(this,O,()=>dt(this.hass,"accounts","name")));v(this,Tt,new k(this,[],async()=>{let t=await Ps(this.hass);return t.has("totals")&&this.attempt(()=>n(this,F,Oe).call(this)),t}))}render(){let[t="transactions"]=this.path,s=g(this,Xt).value,e={transactions:"Transactions",review:a`Review ${s?a`<span class="badge waiting">${As(this.hass,s)}</span>`:d}`,spending:"Spending",recurring:"Recurring",accounts:"Accounts"},i=g(this,Tt).value??qe,o=g(this,wt).value?.flatMap(({name:r,removed:c})=>c?[]:r)??[];return a`<div class="target ${this.dragging?"dragging":""}" @dragover=${n(this,F,Jt)} @dragleave=${n(this,F,Jt)} @drop=${n(this,F,Jt)}>
      <div class="page stack" @show=${n(this,F,je)}
        @filter=${({detail:r})=>{this.filter=r}}
        @period=${({detail:r})=>{this.period=r}}>
        ${Rs("ledger",e,t)}
        <div class="row wrap tools">
          <wcdcos-sync-status .hass=${this.hass} .rights=${i}></wcdcos-sync-status>
          ${i.has("sync")?a`<button @click=${()=>this.attempt(()=>vs(this.hass,"run_accounting_sync",{}))}>${X(us)}Sync</button>`:d}
          ${i.has("upload")?a`<button class="primary" @click=${()=>Os(r=>n(this,F,os).call(this,r))}>${X(fs)}Upload</button>`:d}
        </div>
        <wcdcos-uploads .hass=${this.hass} .accounts=${o}></wcdcos-uploads>
        <wcdcos-ledger-questions .hass=${this.hass} .rights=${i}></wcdcos-ledger-questions>
        ${n(this,F,Ce).call(this,t,i,o)}
      </div>
    </div>`}};Xt=new WeakMap,wt=new WeakMap,Tt=new WeakMap,F=new WeakSet,Oe=async function(){let t={transfer:{exists:!1}};await J(this.hass,"documents.count",{...H,where:t})&&await y(this.hass,"totals",{})},Ce=function(t,s,e){if(t==="spending")return import("./spending.js"),a`<wcdcos-spending .hass=${this.hass} .period=${this.period}></wcdcos-spending>`;if(t==="recurring")return a`<wcdcos-recurring .hass=${this.hass}></wcdcos-recurring>`;if(t==="accounts")return a`<wcdcos-accounts .hass=${this.hass} .accounts=${g(this,wt).value??[]} .rights=${s}></wcdcos-accounts>`;let i=this.filter.account&&g(this,wt).value&&!e.includes(this.filter.account);return Es(t,a`<wcdcos-transactions .hass=${this.hass} .page=${t} .chosen=${this.path[1]} .accounts=${e} .rights=${s}
        .filter=${i?{...this.filter,account:""}:this.filter}></wcdcos-transactions>`)},je=function({detail:t}){this.filter=t,Et(D("ledger","transactions"))},Jt=function(t){!t.dataTransfer?.types.includes("Files")||!g(this,Tt).value?.has("upload")||(t.preventDefault(),this.dragging=t.type==="dragover",t.type==="drop"&&n(this,F,os).call(this,[...t.dataTransfer.files]))},os=function(t){t.length&&this.renderRoot.querySelector("wcdcos-uploads")?.add(t)},et.styles=[T,M`
      :host { height: 100%; }
      .target { min-height: 100%; }
      .dragging {
        outline: 2px dashed var(--primary-color); outline-offset: -6px;
        background: color-mix(in srgb, var(--primary-color) 8%, transparent);
      }
      @container (max-width: 560px) { .subpages a { flex: auto; padding-inline: 4px; font-size: 13px; text-align: center; } }
      .tools { justify-content: end; }
      wcdcos-sync-status { flex: 1 1 280px; }
    `],u([b({attribute:!1})],et.prototype,"path",2),u([P()],et.prototype,"dragging",2),u([P()],et.prototype,"filter",2),u([P()],et.prototype,"period",2),et=u([N("wcdcos-ledger")],et);export{et as Ledger};
